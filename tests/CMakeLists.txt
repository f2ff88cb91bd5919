foreach(folder support wire run lab cli text tui ptx sim)
  add_subdirectory(${folder})
endforeach()
