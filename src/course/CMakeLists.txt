cudalab_module(course STATIC USES run PkgConfig::YAML m)
