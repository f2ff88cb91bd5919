// Compares what the simulator gave with a record from a GPU, which was made with CUDA 13.
#pragma once

void assert_matches_record(const char *actual, const char *record);
