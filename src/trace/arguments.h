// Formats a call's arguments as text.
#pragma once

#include "trace/machine.h"

// Room for any stream's name.
enum { STREAM_NAME_SIZE = sizeof "stream#18446744073709551615" };

// A format is text in which each {type} stands for the next argument of the call, which has
// returned. {&type} is what the call stored through that argument, and {} skips one. The types are
// listed in arguments.c. The caller frees the result.
char *arguments_format(const char *format, const Registers *registers);

// "stream#1", "cudaStreamPerThread", or "0" for the default stream.
void arguments_name_stream(uint64_t stream, char name[static STREAM_NAME_SIZE]);
