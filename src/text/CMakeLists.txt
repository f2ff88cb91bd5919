cudalab_module(text STATIC USES course PkgConfig::MD4C)
