# libcudalab-device.so holds the simulator, its checks and what the shims share, so that a
# program which uses several of CUDA's libraries sees one device.
cudalab_module(shim OBJECT FOLDERS hostwatch perturb core USES debugger-engine)

function(device_library target folder)
  add_library(${target} SHARED ${ARGN} $<TARGET_OBJECTS:debugger-engine>
    $<TARGET_OBJECTS:timing>)
  target_link_libraries(${target} PUBLIC shim)
  target_link_options(${target} PRIVATE LINKER:-Bsymbolic)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME cudalab-device)
  cudalab_runtime_library(${target} ${folder})
endfunction()

device_library(device ${CUDALAB_SHIM_DIR} $<TARGET_OBJECTS:sim> $<TARGET_OBJECTS:checks>)

# The same again for processors with AVX2, which the dynamic loader picks by itself from this folder.
# A sanitized build has only the plain one, which also gets that one tested.
if(NOT CUDALAB_SANITIZE)
  cudalab_sources(interpreter ${PROJECT_SOURCE_DIR}/src/sim ${PROJECT_SOURCE_DIR}/src/checks)
  device_library(device-avx2 ${CUDALAB_SHIM_DIR}/glibc-hwcaps/x86-64-v3 ${interpreter})
  target_compile_options(device-avx2 PRIVATE -march=x86-64-v3)
  set_target_properties(device-avx2 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()

# The entry points of one of NVIDIA's libraries. Their prototypes are in NVIDIA's headers.
function(entry_points library)
  cudalab_sources(sources ${library})
  list(FILTER sources EXCLUDE REGEX "/version.c$") # built once for each major version
  add_library(${library}-entry-points OBJECT ${sources} missing.c)
  target_link_libraries(${library}-entry-points PUBLIC device)
  # The tracer does not follow cuBLASLt, so its list is here.
  set(table wire/entry_points/${library}.def)
  if(library STREQUAL cublasLt)
    set(table shim/cublasLt/entry_points.def)
  endif()
  target_compile_definitions(${library}-entry-points PRIVATE ENTRY_POINTS="${table}")
  target_compile_options(${library}-entry-points PRIVATE -Wno-missing-prototypes)
endfunction()

# shim_library(LIBRARY MAJOR [source...]) builds libLIBRARY.so.MAJOR. Programs ask for the
# runtime's and cuBLAS's symbols under a version that is the library's name; the driver's have none.
function(shim_library library major)
  set(target ${library}-${major})
  set(soname lib${library}.so.${major})
  if(NOT library STREQUAL cuda)
    set(version ${soname})
  endif()
  file(CONFIGURE OUTPUT ${target}.map CONTENT "@version@ { global: cu*; __cuda*; local: *; };\n")

  add_library(${target} SHARED ${ARGN})
  target_link_libraries(${target} PRIVATE ${library}-entry-points)
  target_compile_definitions(${target} PRIVATE MAJOR=${major})
  target_link_options(${target} PRIVATE
    LINKER:-Bsymbolic LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${library} SUFFIX .so.${major})
  cudalab_runtime_library(${target} ${CUDALAB_SHIM_DIR})
endfunction()

foreach(library cudart cuda cublas cublasLt)
  entry_points(${library})
endforeach()
target_link_libraries(cublas-entry-points PUBLIC PkgConfig::OPENBLAS m)

shim_library(cuda 1)
foreach(major 12 13)
  shim_library(cudart ${major} cudart/version.c)
  shim_library(cublas ${major} cublas/version.c)
  shim_library(cublasLt ${major})
endforeach()

# It goes in front of NVIDIA's library, not in its place.
add_library(cudalab-curand SHARED curand/generators.c)
target_link_libraries(cudalab-curand PRIVATE device ${CMAKE_DL_LIBS})
target_compile_options(cudalab-curand PRIVATE -Wno-missing-prototypes)
cudalab_runtime_library(cudalab-curand ${CUDALAB_SHIM_DIR})
