// nvcc: -rdc=true
// The same probe, whose figures differ with --optimize.
#include "../resources-linked.cu"
