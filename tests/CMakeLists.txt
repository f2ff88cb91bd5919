foreach(folder support wire run lab cli text tui ptx sim settings lessons counts kernels setup
               assignment intake marking debug inspect debugger)
  add_subdirectory(${folder})
endforeach()
