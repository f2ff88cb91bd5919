add_library(tui-screen STATIC screen.c)
target_link_libraries(tui-screen PUBLIC support)
target_include_directories(tui-screen PUBLIC .)
target_compile_definitions(tui-screen PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")

foreach(subject practising reading results speed terminals)
  cudalab_test(tui-${subject} SOURCES ${subject}.c USES tui-screen)
endforeach()
