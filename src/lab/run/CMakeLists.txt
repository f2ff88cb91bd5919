target_sources(lab PRIVATE error.c request.c result.c)
target_link_libraries(lab PUBLIC wire-static PkgConfig::GIO PkgConfig::JANSSON
                          PRIVATE PkgConfig::DW ${CMAKE_DL_LIBS})
