# One library in five parts: run/ builds and runs any program, course/ knows about lessons,
# workspace/ keeps a student's attempts at them, measure/ says how fast kernels are, and debug/
# steps through them.
cudalab_module(lab STATIC)
add_subdirectory(run)
add_subdirectory(course)
add_subdirectory(workspace)
add_subdirectory(measure)
add_subdirectory(debug)
