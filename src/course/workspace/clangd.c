#include "course/workspace/clangd.h"

#include "course/workspace/store.h"
#include "run/build/toolkit.h"

#define HEADERS STORE_FOLDER "/include"

// clang's own search knows neither conda's layout nor a CUDA newer than itself, so it is turned
// off, and the prelude does what it would have done.
static const char FLAGS[] = "-xcuda\n"
                            "-std=c++17\n"
                            "--cuda-host-only\n"
                            "-nocudainc\n"
                            "-nocudalib\n"
                            "-Wno-unknown-cuda-version\n"
                            "-idirafter" HEADERS "\n"
                            "-include" HEADERS "/prelude.h\n";

static const char PRELUDE[] =
    "// For clangd only: what nvcc declares before every program.\n"
    "#include <__clang_cuda_runtime_wrapper.h>\n"
    "extern \"C\" int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);\n";

static const char PLACEHOLDER[] =
    "// For clangd only: clang includes this, and not every toolkit has it.\n";

static char *flags_for_toolkit(void) {
    g_autoptr(Toolkit) toolkit = toolkit_find(NULL);
    if (!toolkit || toolkit_is_system_package(toolkit))
        return g_strdup(FLAGS);
    return g_strdup_printf("%s-isystem%s\n-isystem%s/cccl\n", FLAGS, toolkit->include_folder,
                           toolkit->include_folder);
}

GHashTable *clangd_files(void) {
    GHashTable *files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_hash_table_insert(files, "compile_flags.txt", flags_for_toolkit());
    g_hash_table_insert(files, HEADERS "/prelude.h", g_strdup(PRELUDE));
    g_hash_table_insert(files, HEADERS "/texture_fetch_functions.h", g_strdup(PLACEHOLDER));
    g_hash_table_insert(files, HEADERS "/curand_mtgp32_kernel.h", g_strdup(PLACEHOLDER));
    return files;
}
