// Finds what each lane's address points to, decides what an H100 would make of it, and notifies the
// listeners of the access.
#pragma once

#include "sim/core/warp.h"

// Moves the data of the running instruction. Each lane's bytes are at `data + offsets[lane]`.
typedef void (*DataMover)(const Access *access, uint8_t *data);

// Runs a memory instruction. Returns the lanes that cannot go on: all of them, after a fault.
LaneMask access_memory(Warp *warp, const Instruction *instruction, LaneMask lanes, DataMover mover);

// Like access_memory, for a load into the instruction's `sources`. The commonest loads are plain
// ones of four bytes, and have faster versions: access_load_word takes a 64-bit address, and
// access_load_shared_word a 32-bit one.
LaneMask access_load(Warp *warp, const Instruction *instruction, LaneMask lanes);
LaneMask access_load_word(Warp *warp, const Instruction *instruction, LaneMask lanes);
LaneMask access_load_shared_word(Warp *warp, const Instruction *instruction, LaneMask lanes);

// Like access_memory, for a store. In `packed`, all that a lane writes is at `lane * size`.
LaneMask access_store(Warp *warp, const Instruction *instruction, LaneMask lanes,
                      const void *packed);

// Runs a load or a store whose lanes all use this offset in their local memory.
void access_stack(Warp *warp, const Instruction *instruction, uint32_t offset, LaneMask lanes);

// Reads or writes on one thread's behalf, as printf does. Returns false after a fault.
bool access_bytes(Warp *warp, uint32_t lane, AccessKind kind, uint64_t address, void *bytes,
                  uint32_t size);

// Reads a C string for one thread, up to `most` characters; NULL after a fault. The caller frees
// it.
char *access_read_string(Warp *warp, uint32_t lane, uint64_t address, size_t most);

// A lane's generic address, in the access that the warp is making.
uint64_t access_address(Warp *warp, uint32_t lane);

// The region that a generic address is in or near, as the warp sees it; or NULL.
Region *access_region_near(const Warp *warp, uint64_t address);
