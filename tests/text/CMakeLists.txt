add_library(text-samples STATIC samples.c)
target_link_libraries(text-samples PUBLIC text support)

foreach(subject lines markup diffs runs)
  cudalab_test(text-${subject} SOURCES ${subject}.c USES text-samples)
endforeach()
