pkg_check_modules(ELF REQUIRED IMPORTED_TARGET GLOBAL libelf)

target_sources(lab PRIVATE
  advice.c arguments.c backend.c build.c cache.c child.c error.c events.c execute.c explain.c
  flags.c gpu.c inputs.c json.c lines.c linkage.c profile.c request.c result.c run.c sanitizer.c
  sanitizer_log.c scratch.c source.c stage.c toolkit.c variables.c)
target_compile_definitions(lab PRIVATE RUNTIME_DIR="${CUDALAB_RUNTIME_DIR}")
target_link_libraries(lab PUBLIC wire-static PkgConfig::GIO PkgConfig::JANSSON
                          PRIVATE PkgConfig::DW PkgConfig::ELF ${CMAKE_DL_LIBS})

# The keeper starts once for each build and each run, so it links no more than GLib.
add_executable(keeper keeper/confine.c keeper/family.c keeper/filter.c keeper/main.c error.c scratch.c)
target_include_directories(keeper PRIVATE $<TARGET_PROPERTY:lab,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(keeper PRIVATE PkgConfig::GLIB)
set_target_properties(keeper PROPERTIES
  OUTPUT_NAME cudalab-keeper
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CUDALAB_RUNTIME_DIR})
install(TARGETS keeper RUNTIME DESTINATION ${CUDALAB_RUNTIME_DIR})

# No run works without these two.
add_dependencies(lab keeper trace)
