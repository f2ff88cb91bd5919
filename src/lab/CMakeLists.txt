# One library in two halves: run/ builds and runs any program, and course/ knows about lessons.
cudalab_module(lab STATIC)
add_subdirectory(run)
add_subdirectory(course)
