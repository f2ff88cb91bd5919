cudalab_module(checks OBJECT USES sim timing wire)
