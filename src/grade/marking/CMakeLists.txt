target_sources(grade PRIVATE
  batch.c credit.c doubt.c mark.c marker.c recording.c store.c unchanged.c write_up.c)
target_compile_definitions(grade PRIVATE CUDALAB_VERSION="${PROJECT_VERSION}")
target_link_libraries(grade PRIVATE m)
