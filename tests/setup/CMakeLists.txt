# These test scripts and packages, where the sanitizers have nothing new to watch.
if(CUDALAB_SANITIZE)
  return()
endif()

add_library(setup-machine STATIC machine.c)
target_link_libraries(setup-machine PUBLIC support)

cudalab_tests(setup NAMES packages start toolkit USES setup-machine)

if(EXISTS ${PROJECT_SOURCE_DIR}/.ci/run) # the source in an autograder has none
  cudalab_test(setup-ci SOURCES ci.c USES setup-machine)
endif()
