// The same probe, whose figures differ with --optimize.
#include "../stack.cu"
