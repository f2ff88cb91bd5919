// Each program, in a namespace of its own. all.cu includes this twice.
namespace capture_wrong_stream {
#include "capture-wrong-stream.cu"
PROGRAM("capture-wrong-stream")
}
namespace cp_async_wait {
#include "cp-async-wait.cu"
PROGRAM("cp-async-wait")
}
#undef N
namespace device_heap {
#include "device-heap.cu"
PROGRAM("device-heap")
}
#undef WORDS
namespace extern_alias {
#include "extern-alias.cu"
PROGRAM("extern-alias")
}
#undef N
namespace free_in_flight {
#include "free-in-flight.cu"
PROGRAM("free-in-flight")
}
namespace graph_dead_source {
#include "graph-dead-source.cu"
PROGRAM("graph-dead-source")
}
namespace grid_sync_plain_launch {
#include "grid-sync-plain-launch.cu"
PROGRAM("grid-sync-plain-launch")
}
#undef N
namespace host_vtable {
#include "host-vtable.cu"
PROGRAM("host-vtable")
}
namespace index_overflow {
#include "index-overflow.cu"
PROGRAM("index-overflow")
}
#undef ROWS
#undef COLS
namespace lambda_this {
#include "lambda-this.cu"
PROGRAM("lambda-this")
}
namespace memset_value {
#include "memset-value.cu"
PROGRAM("memset-value")
}
#undef N
namespace missing_acquire {
#include "missing-acquire.cu"
PROGRAM("missing-acquire")
}
#undef BLOCKS
namespace missing_fence {
#include "missing-fence.cu"
PROGRAM("missing-fence")
}
#undef BLOCKS
#undef PER_BLOCK
namespace pageable_nonblocking {
#include "pageable-nonblocking.cu"
PROGRAM("pageable-nonblocking")
}
#undef N
namespace recursion_stack {
#include "recursion-stack.cu"
PROGRAM("recursion-stack")
}
#undef N
namespace texture_fetch_kind {
#include "texture-fetch-kind.cu"
PROGRAM("texture-fetch-kind")
}
namespace too_many_registers {
#include "too-many-registers.cu"
PROGRAM("too-many-registers")
}
#undef N
#undef R8
#undef ALL
#undef LOAD
#undef MIX
namespace uninit_accumulator {
#include "uninit-accumulator.cu"
PROGRAM("uninit-accumulator")
}
#undef STUDENTS
#undef TASKS
namespace uninit_local_array {
#include "uninit-local-array.cu"
PROGRAM("uninit-local-array")
}
#undef PLAYERS
#undef THROWS
namespace uninit_managed {
#include "uninit-managed.cu"
PROGRAM("uninit-managed")
}
