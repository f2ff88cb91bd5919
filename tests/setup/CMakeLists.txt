# These test scripts and packages, where the sanitizers have nothing new to watch.
if(CUDALAB_SANITIZE)
  return()
endif()

add_library(setup-machine STATIC machine.c)
target_link_libraries(setup-machine PUBLIC support)
target_compile_definitions(setup-machine PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")

foreach(script start toolkit)
  cudalab_test(setup-${script} SOURCES ${script}.c USES setup-machine)
endforeach()

if(EXISTS ${PROJECT_SOURCE_DIR}/.ci/run) # the source in an autograder has none
  cudalab_test(setup-ci SOURCES ci.c USES setup-machine)
endif()

cudalab_test(setup-packages SOURCES packages.c USES support)
add_dependencies(test-setup-packages product)
