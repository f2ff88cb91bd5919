add_library(setup-machine STATIC machine.c)
target_link_libraries(setup-machine PUBLIC support)
target_compile_definitions(setup-machine PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")

foreach(script start toolkit)
  cudalab_test(setup-${script} SOURCES ${script}.c USES setup-machine)
endforeach()

# This one makes a plain build of its own, so the sanitizers would only repeat it.
if(NOT CUDALAB_SANITIZE)
  cudalab_test(setup-packages SOURCES packages.c USES support)
  set_tests_properties(setup-packages PROPERTIES COST 1000) # the longest, so start it first
endif()
