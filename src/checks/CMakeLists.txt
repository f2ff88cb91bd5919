cudalab_module(checks OBJECT USES sim wire)
