foreach(folder support wire run lab cli text tui ptx sim lessons kernels setup)
  add_subdirectory(${folder})
endforeach()
