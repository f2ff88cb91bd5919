foreach(name judge lessons output)
  cudalab_test(lab-${name} SOURCES ${name}.c USES lab support)
endforeach()
