cudalab_module(text STATIC
  SOURCES ascii.c line.c page.c print.c split.c style.c
  USES lab PkgConfig::GLIB PkgConfig::MD4C)
