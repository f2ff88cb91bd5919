#include "sim/core/code.h"

#include "sim/core/device.h"

Code *code_of(Function *function) {
    if (!function->code) {
        if (worker->speculator)
            worker->speculator->abort();
        function->code = device.decode(function);
    }
    return function->code;
}
