# The source in an autograder lacks the files whose names start with a dot.
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/0.1.0/results/.cudalab-grade.json)
  cudalab_tests(release NAMES stored USES support)
endif()
