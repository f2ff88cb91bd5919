cudalab_module(tui STATIC USES debugger PkgConfig::NCURSES)
