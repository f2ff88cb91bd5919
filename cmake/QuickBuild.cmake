# A quicker build from scratch, for CI. The machine code is the same. It is not the default, because
# a debugger then sees no variables, ccache stores nothing, and only scripts/lint notices a missing
# #include.

option(CUDALAB_QUICK_BUILD "Precompile GLib's headers, and keep only line tables" OFF)

if(CUDALAB_QUICK_BUILD)
  add_compile_options(-g1)
  set(CMAKE_PCH_WARN_INVALID OFF) # a test with flags of its own reads the headers instead
else()
  set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)
endif()

function(cudalab_precompile target)
  target_precompile_headers(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:C>:${PROJECT_SOURCE_DIR}/cmake/precompiled.h>)
endfunction()

# Most tests are one file each, so they share one precompiled header.
function(cudalab_precompile_test target)
  if(NOT CUDALAB_QUICK_BUILD)
    return()
  elseif(NOT TARGET test-headers)
    file(CONFIGURE OUTPUT test-headers.c CONTENT "int main(void) {}\n")
    add_executable(test-headers ${CMAKE_CURRENT_BINARY_DIR}/test-headers.c)
    target_link_libraries(test-headers PRIVATE PkgConfig::GIO)
    cudalab_precompile(test-headers)
  endif()
  target_precompile_headers(${target} REUSE_FROM test-headers)
endfunction()
