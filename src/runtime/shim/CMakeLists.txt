# libcudalab-device.so holds the simulator, its checks and what the stand-ins share, so that a
# program which uses several of CUDA's libraries sees one device.
cudalab_module(shim OBJECT
  SOURCES allocation.c attributes.c background.c capture.c context.c copy.c executable.c graph.c
          guard.c host_memory.c image.c launch.c perturb.c progress.c queue.c shim.c uploads.c
          watch.c
  USES debugger)

function(device_library target folder)
  add_library(${target} SHARED ${ARGN} $<TARGET_OBJECTS:debug>)
  target_link_libraries(${target} PUBLIC shim)
  target_link_options(${target} PRIVATE LINKER:-Bsymbolic)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME cudalab-device)
  cudalab_runtime_library(${target} ${folder})
endfunction()

device_library(device ${CUDALAB_STAND_IN_DIR} $<TARGET_OBJECTS:sim> $<TARGET_OBJECTS:checks>)

# The same again for processors with AVX2, which the dynamic loader picks by itself from this folder.
# A sanitized build has only the plain one, which also gets that one tested.
if(NOT CUDALAB_SANITIZE)
  foreach(module sim checks)
    get_target_property(sources ${module} SOURCES)
    get_target_property(folder ${module} SOURCE_DIR)
    list(TRANSFORM sources PREPEND ${folder}/)
    list(APPEND interpreter ${sources})
  endforeach()
  device_library(device-avx2 ${CUDALAB_STAND_IN_DIR}/glibc-hwcaps/x86-64-v3 ${interpreter})
  target_compile_options(device-avx2 PRIVATE -march=x86-64-v3)
  set_target_properties(device-avx2 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endif()

# The entry points of one of NVIDIA's libraries. Their prototypes are in NVIDIA's headers.
function(entry_points library)
  list(TRANSFORM ARGN PREPEND ${library}/)
  add_library(${library}-entry-points OBJECT ${ARGN} missing.c)
  target_link_libraries(${library}-entry-points PUBLIC device)
  # The tracer does not follow cuBLASLt, so its list is here.
  set(table wire/entry_points/${library}.def)
  if(library STREQUAL cublasLt)
    set(table shim/cublasLt/entry_points.def)
  endif()
  target_compile_definitions(${library}-entry-points PRIVATE ENTRY_POINTS="${table}")
  target_compile_options(${library}-entry-points PRIVATE -Wno-missing-prototypes)
endfunction()

# stand_in(LIBRARY MAJOR [source...]) builds libLIBRARY.so.MAJOR. Programs ask for the runtime's and
# cuBLAS's symbols under a version that is the library's own name; the driver's have none.
function(stand_in library major)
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
  cudalab_runtime_library(${target} ${CUDALAB_STAND_IN_DIR})
endfunction()

entry_points(cudart array_copies.c arrays.c copies.c device.c errors.c graphs.c kernels.c memory.c
             nodes.c pools.c registry.c settings.c streams.c textures.c volumes.c)
entry_points(cuda contexts.c functions.c linker.c memory.c modules.c streams.c)
entry_points(cublas blas.c elements.c factor.c gemm.c gemv.c handles.c reduction.c sum.c triangle.c
             vector.c)
target_link_libraries(cublas-entry-points PUBLIC PkgConfig::OPENBLAS m)
entry_points(cublasLt handles.c)

stand_in(cuda 1)
foreach(major 12 13)
  stand_in(cudart ${major} cudart/version.c)
  stand_in(cublas ${major} cublas/version.c)
  stand_in(cublasLt ${major})
endforeach()

# It goes in front of NVIDIA's library, not in its place.
add_library(cudalab-curand SHARED curand/generators.c)
target_link_libraries(cudalab-curand PRIVATE device ${CMAKE_DL_LIBS})
target_compile_options(cudalab-curand PRIVATE -Wno-missing-prototypes)
cudalab_runtime_library(cudalab-curand ${CUDALAB_STAND_IN_DIR})
