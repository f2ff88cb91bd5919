// A block as a picture of its threads.
#pragma once

#include "debugger/panes/formatting.h"

// The threads in each row of the picture: the block's own rows if it has several, or else warps.
size_t threads_in_a_row(const ThreadsReply *reply);

// One line that counts the threads in each state, and so explains the signs.
void show_thread_counts(Page *page, const ThreadsReply *reply);

// One line for each row, with where its warp stands. `cursor` is a thread's rank, or -1 for none.
void show_threads(Page *page, const ThreadsReply *reply, int64_t cursor, const char *main_file);

// The thread that a column of one of those lines shows, or -1.
int64_t thread_at(const ThreadsReply *reply, size_t row, int column);
