// Each program, in a namespace of its own. all.cu includes this twice.
namespace capture_wrong_stream {
#include "capture-wrong-stream.cu"
PROGRAM("capture-wrong-stream")
}
namespace device_heap {
#include "device-heap.cu"
PROGRAM("device-heap")
}
namespace extern_alias {
#include "extern-alias.cu"
PROGRAM("extern-alias")
}
namespace free_in_flight {
#include "free-in-flight.cu"
PROGRAM("free-in-flight")
}
namespace graph_dead_source {
#include "graph-dead-source.cu"
PROGRAM("graph-dead-source")
}
namespace host_vtable {
#include "host-vtable.cu"
PROGRAM("host-vtable")
}
namespace index_overflow {
#include "index-overflow.cu"
PROGRAM("index-overflow")
}
namespace lambda_this {
#include "lambda-this.cu"
PROGRAM("lambda-this")
}
namespace memset_value {
#include "memset-value.cu"
PROGRAM("memset-value")
}
namespace pageable_nonblocking {
#include "pageable-nonblocking.cu"
PROGRAM("pageable-nonblocking")
}
namespace texture_fetch_kind {
#include "texture-fetch-kind.cu"
PROGRAM("texture-fetch-kind")
}
