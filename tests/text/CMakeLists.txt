add_library(text-samples STATIC samples.c)
target_link_libraries(text-samples PUBLIC text support)

cudalab_tests(text NAMES diffs lines markup runs USES text-samples)
