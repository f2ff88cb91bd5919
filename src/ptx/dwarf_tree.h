// The DWARF that `nvcc -G` writes into PTX, as a tree of entries. libdw cannot read it, since it is
// assembler text with symbols where addresses would be. The tree owns all that it points to.
#pragma once

#include <dwarf.h>

#include "ptx/module.h"

// An attribute's value: a number, a string or a symbol's name, or a block of `number` bytes.
typedef struct {
    uint16_t attribute; // 0 if the entry lacks it
    bool is_block;
    uint32_t start; // of a block, in its section
    uint64_t number;
    const char *text;
} DwarfValue;

typedef struct {
    uint32_t offset;
    uint32_t tag;
    uint32_t first_value;
    uint32_t value_count;
    uint32_t descendants; // they follow it
} DwarfEntry;

#define FOR_DWARF_CHILDREN(child, parent)                                                     \
    for (const DwarfEntry *child = (parent) + 1; (child) <= (parent) + (parent)->descendants; \
         (child) += 1 + (child)->descendants)

typedef struct DwarfTree DwarfTree;

// If the DWARF is damaged, the tree has the entries before the damage. Texts are kept in `strings`.
DwarfTree *dwarf_tree_read(const PtxModule *module, GStringChunk *strings);
void dwarf_tree_free(DwarfTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DwarfTree, dwarf_tree_free)

// The compilation unit, or NULL.
const DwarfEntry *dwarf_tree_root(const DwarfTree *tree);

// An inlined function's entries take what they lack from their declarations.
DwarfValue dwarf_tree_value(const DwarfTree *tree, const DwarfEntry *entry, uint16_t attribute);

// The entry that an attribute refers to, or NULL.
const DwarfEntry *dwarf_tree_follow(const DwarfTree *tree, const DwarfEntry *entry,
                                    uint16_t attribute);

typedef enum {
    DWARF_NOWHERE,
    DWARF_IN_REGISTER, // `name`
    DWARF_IN_SYMBOL,   // `number` bytes into `name`; with no name, into the struct of a member
    DWARF_CONSTANT,    // `number`
} DwarfLocationKind;

typedef struct {
    DwarfLocationKind kind;
    const char *name;
    uint64_t number;
    const char *from; // the label at which it starts to hold, if it is one of a list
} DwarfLocation;

// Reads DW_AT_location, DW_AT_data_member_location or DW_AT_const_value, into an array of
// DwarfLocation that the caller frees.
GArray *dwarf_tree_locations(const DwarfTree *tree, const DwarfEntry *entry, uint16_t attribute);
