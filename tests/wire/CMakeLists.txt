foreach(name events names)
  cudalab_test(wire-${name} SOURCES ${name}.c USES wire support)
endforeach()
