cudalab_module(ptx STATIC USES PkgConfig::GLIB)
