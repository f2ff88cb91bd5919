foreach(subject stepping lab)
  cudalab_test(debugger-${subject} SOURCES ${subject}.c USES tui-screen)
endforeach()
cudalab_test(debugger-guides SOURCES guides.c USES support)
