foreach(folder support wire run lab cli text tui ptx sim lessons setup)
  add_subdirectory(${folder})
endforeach()
