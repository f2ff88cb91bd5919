// What the tool and the debugger's engine agree on. They talk in JSON, one object a line, on a
// socket of their own; docs/debug-protocol.md has the requests.
#pragma once

// Set in the environment of a program that is debugged, which finds the socket at this number.
#define WIRE_CONTROL_VARIABLE "CUDALAB_DEBUG"
enum { WIRE_CONTROL_FD = 203 };

typedef enum { FORWARDS, BACKWARDS } Direction;

typedef enum {
    MOVE_INTO,        // the next line; from the host, into a kernel if one runs next
    MOVE_OVER,        // likewise, but not in a function that is called; on the host, the next call
    MOVE_PAST,        // likewise, but only to a line further on, and so out of a loop
    MOVE_OUT,         // to the caller; from a kernel, to what follows its grid, or to its launch
    MOVE_INSTRUCTION, // one PTX instruction
    MOVE_BARRIER,     // to the next barrier that the followed threads reach
    MOVE_CALL,        // to the host's next CUDA call
    MOVE_GRID,        // to the first line of the next grid, which may be a child
    MOVE_CONTINUE,    // to a breakpoint. As the session's first move it starts from the beginning
    MOVE_END,         // of the history, past all breakpoints
} Move;

// The threads that a step follows.
typedef enum {
    FOLLOW_THREAD, // the focused one, passing over what its warp does without it
    FOLLOW_WARP,   // its warp, through every branch that some lane takes
    FOLLOW_BLOCK,  // likewise, and the block's other warps are shown as if they kept in step
} Follow;

typedef enum {
    STOP_ARRIVED,
    STOP_BREAKPOINT, // or a watchpoint
    STOP_FINDING,    // also the fault that stops the device, which no move forwards passes
    STOP_FIRST,      // a move backwards has run out of history
    STOP_LAST,       // likewise forwards; the note says how the program ended
} StopReason;

typedef enum { POINT_BREAK, POINT_WRITE, POINT_READ, POINT_ACCESS } PointKind;

typedef enum { REQUEST_CATALOGUE, REQUEST_CODE, REQUEST_SEARCH, REQUEST_INSPECT } DebugRequest;

// What a search can look for.
typedef enum {
    STOP_EVENT_LINE,           // lanes begin a line
    STOP_EVENT_FUNCTION_ENTRY, // lanes begin the first line of a call
    STOP_EVENT_OUTSIDE_SCOPE, // any begin a line while the threads in scope have not begun, or have
                              // finished
    STOP_EVENT_INSTRUCTION,   // of PTX
    STOP_EVENT_USER_INSTRUCTION, // likewise, on a line of the user's
    STOP_EVENT_BARRIER,
    STOP_EVENT_ACCESS,
    STOP_EVENT_CHANGE, // lanes begin a line while an expression differs from a given value
} StopEvent;

// The threads that a stop condition applies to, around one thread. Each scope lies within the one
// before.
typedef enum {
    THREAD_SCOPE_ALL,
    THREAD_SCOPE_GRID,
    THREAD_SCOPE_BLOCK,
    THREAD_SCOPE_WARP,
    THREAD_SCOPE_THREAD,
} ThreadScope;
