#include "shim/cudart/runtime.h"

const int RUNTIME_MAJOR = MAJOR;
