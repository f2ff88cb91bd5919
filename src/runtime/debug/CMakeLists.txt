# The debugger's engine. This folder moves through time, and inspect/ looks at one moment.
cudalab_module(debug OBJECT
  SOURCES archivist.c board.c checkpoint.c debug.c drive.c listing.c lockstep.c look.c replay.c
          source_line.c tracker.c trap.c
  USES checks PkgConfig::JANSSON)
add_subdirectory(inspect)

# In a list of libraries, "debug" is a keyword.
add_library(debugger ALIAS debug)
