// nvcc: -lcuda
// The same probe, whose figures differ with --optimize.
#include "../resources.cu"
