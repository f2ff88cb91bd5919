cudalab_module(text STATIC
  SOURCES align.c ascii.c calls.c findings.c fold.c line.c listing.c markdown.c outcome.c output.c
          page.c pair.c print.c source.c split.c standing.c style.c syntax.c table.c words.c
          bench.c profile.c
  USES lab PkgConfig::GIO PkgConfig::MD4C)
add_subdirectory(debug)
