foreach(name file new packs seal)
  cudalab_test(assignment-${name} SOURCES ${name}.c USES support grade)
  add_dependencies(test-assignment-${name} product)
endforeach()

cudalab_test(assignment-lab SOURCES lab.c USES tui-screen)
add_dependencies(test-assignment-lab product)
