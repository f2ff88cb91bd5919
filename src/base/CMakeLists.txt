cudalab_module(base STATIC USES PkgConfig::GLIB PkgConfig::JANSSON)
