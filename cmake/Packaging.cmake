# What is installed besides each module's own files, and `cpack`'s .deb and tarball.

install(PROGRAMS scripts/toolkit DESTINATION bin RENAME cudalab-toolkit)
install(FILES LICENSE DESTINATION share/doc/cudalab RENAME copyright)
install(FILES README.md CONTRIBUTING.md CHANGELOG.md DESTINATION share/doc/cudalab)
install(DIRECTORY docs DESTINATION share/doc/cudalab)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_VENDOR "the cudalab authors")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
string(TOLOWER cudalab-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}
       CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_DESCRIPTION
"Each lesson pairs a broken CUDA program with its fixed twin. cudalab builds
and runs both, on a GPU or on its own simulator, and shows every status code
and the differences in their output.

It needs nvcc 12.0 or later; \"cudalab-toolkit fetch\" gets one.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
# dpkg-shlibdeps finds the libraries. These are the programs that cudalab and nvcc start. nvcc
# itself is not among them, as some distributions' is too old and most users have NVIDIA's.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "bubblewrap, g++, patch")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3-venv, ca-certificates") # for cudalab-toolkit

include(CPack)
