#include "ptx/vocabulary.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    uint8_t size;
    PtxTypeClass type_class;
} TypeFacts;

static const TypeFacts TYPES[] = {
    [PTX_NO_TYPE] = {"", 0, PTX_CLASS_BITS},
#define PTX_TYPE(constant, name, size, type_class) {name, size, PTX_CLASS_##type_class},
#include "ptx/types.def"
#undef PTX_TYPE
};

static const char *const SPACES[] = {
    [PTX_GLOBAL] = "global", [PTX_CONST] = "const", [PTX_SHARED] = "shared",
    [PTX_LOCAL] = "local",   [PTX_PARAM] = "param",
};

// Sorted, for bsearch.
static const char *const MNEMONICS[] = {
    "abs",          "activemask",    "add",       "addc",       "alloca",
    "and",          "applypriority", "atom",      "bar",        "barrier",
    "bfe",          "bfi",           "bfind",     "bmsk",       "bra",
    "brev",         "brkpt",         "brx",       "call",       "clusterlaunchcontrol",
    "clz",          "cnot",          "copysign",  "cos",        "cp",
    "createpolicy", "cvt",           "cvta",      "discard",    "div",
    "dp2a",         "dp4a",          "elect",     "ex2",        "exit",
    "fence",        "fma",           "fns",       "getctarank", "griddepcontrol",
    "isspacep",     "istypep",       "ld",        "ldmatrix",   "ldu",
    "lg2",          "lop3",          "mad",       "mad24",      "madc",
    "mapa",         "match",         "max",       "mbarrier",   "membar",
    "min",          "mma",           "mov",       "movmatrix",  "mul",
    "mul24",        "multimem",      "nanosleep", "neg",        "not",
    "or",           "pmevent",       "popc",      "prefetch",   "prefetchu",
    "prmt",         "rcp",           "red",       "redux",      "rem",
    "ret",          "rsqrt",         "sad",       "selp",       "set",
    "setmaxnreg",   "setp",          "shf",       "shfl",       "shl",
    "shr",          "sin",           "slct",      "sqrt",       "st",
    "stackrestore", "stacksave",     "stmatrix",  "sub",        "subc",
    "suld",         "suq",           "sured",     "sust",       "szext",
    "tanh",         "tcgen05",       "tensormap", "testp",      "tex",
    "tld4",         "trap",          "txq",       "vabsdiff",   "vabsdiff2",
    "vabsdiff4",    "vadd",          "vadd2",     "vadd4",      "vavrg2",
    "vavrg4",       "vmad",          "vmax",      "vmax2",      "vmax4",
    "vmin",         "vmin2",         "vmin4",     "vote",       "vset",
    "vset2",        "vset4",         "vshl",      "vshr",       "vsub",
    "vsub2",        "vsub4",         "wgmma",     "wmma",       "xor",
};

// Without the axis or the number that some of them end in.
static const char *const SPECIAL_REGISTERS[] = {
    "tid",
    "ntid",
    "ctaid",
    "nctaid",
    "laneid",
    "warpid",
    "nwarpid",
    "smid",
    "nsmid",
    "gridid",
    "is_explicit_cluster",
    "clusterid",
    "nclusterid",
    "cluster_ctaid",
    "cluster_nctaid",
    "cluster_ctarank",
    "cluster_nctarank",
    "lanemask_eq",
    "lanemask_le",
    "lanemask_lt",
    "lanemask_ge",
    "lanemask_gt",
    "clock",
    "clock_hi",
    "clock64",
    "globaltimer",
    "globaltimer_lo",
    "globaltimer_hi",
    "pm",
    "envreg",
    "total_smem_size",
    "aggr_smem_size",
    "dynamic_smem_size",
    "reserved_smem_offset_begin",
    "reserved_smem_offset_end",
    "reserved_smem_offset_cap",
    "reserved_smem_offset_",
    "current_graph_exec",
};

PtxType ptx_type_named(const char *name) {
    for (size_t type = PTX_NO_TYPE + 1; type < G_N_ELEMENTS(TYPES); type++)
        if (g_str_equal(name, TYPES[type].name))
            return (PtxType)type;
    return PTX_NO_TYPE;
}

const char *ptx_type_name(PtxType type) {
    return TYPES[type].name;
}

uint32_t ptx_type_size(PtxType type) {
    return TYPES[type].size;
}

PtxTypeClass ptx_type_class(PtxType type) {
    return TYPES[type].type_class;
}

PtxSpace ptx_space_named(const char *name) {
    for (size_t space = PTX_GENERIC + 1; space < G_N_ELEMENTS(SPACES); space++)
        if (g_str_equal(name, SPACES[space]))
            return (PtxSpace)space;
    return PTX_GENERIC;
}

static int compare_mnemonic(const void *opcode, const void *entry) {
    const char *mnemonic = *(const char *const *)entry;
    const size_t length = strcspn(opcode, ".");
    const int order = strncmp(opcode, mnemonic, length);
    return order != 0 ? order : -(mnemonic[length] != '\0');
}

bool ptx_is_opcode(const char *opcode) {
    return bsearch(opcode, MNEMONICS, G_N_ELEMENTS(MNEMONICS), sizeof *MNEMONICS, compare_mnemonic);
}

bool ptx_is_special_register(const char *name) {
    if (name[0] != '%')
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(SPECIAL_REGISTERS); i++) {
        if (!g_str_has_prefix(name + 1, SPECIAL_REGISTERS[i]))
            continue;
        const char next = name[1 + strlen(SPECIAL_REGISTERS[i])];
        if (next == '\0' || next == '.' || g_ascii_isdigit(next))
            return true;
    }
    return false;
}
