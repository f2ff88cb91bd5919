# Inside a program, the tracer and the shims share one channel and one current call, so `wire`
# is a shared library. The tool reads the same tables from a static library.
cudalab_module(wire SHARED USES PkgConfig::GLIB)
target_link_libraries(wire PRIVATE -l:libstdc++.so.6)
set_target_properties(wire PROPERTIES OUTPUT_NAME cudalab-wire)
cudalab_runtime_library(wire ${CUDALAB_RUNTIME_DIR})

add_library(wire-static STATIC finding.c settings.c status.c)
target_link_libraries(wire-static PUBLIC PkgConfig::GLIB)
