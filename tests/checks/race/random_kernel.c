#include "random_kernel.h"

#include <stdbool.h>

enum { SHARED_VARIABLE = GLOBAL_VARIABLES, MOST_HOLDERS = 5, NAMED_BARRIERS = 16 };

typedef struct {
    int block;
    int thread;
} Actor;

typedef struct {
    GRand *random;
    GString *text;
    int line;
    int barriers_used;
} KernelWriter;

static int below(const KernelWriter *writer, int end) {
    return g_rand_int_range(writer->random, 0, end);
}

// Mostly the first.
static const char *usually(const KernelWriter *writer, const char *first, const char *second) {
    return below(writer, 8) == 0 ? second : first;
}

static void emit(KernelWriter *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void emit(KernelWriter *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append_printf(writer->text, ".loc 1 %d 0\n", ++writer->line);
    g_string_append_vprintf(writer->text, format, arguments);
    g_string_append(writer->text, ";\n");
    va_end(arguments);
}

// Sets %p for the actor, and for the threads that follow it up to `count` in all.
static void choose(KernelWriter *writer, Actor actor, int count) {
    emit(writer, "sub.u32 %%offset, %%id, %d", actor.block * THREADS + actor.thread);
    emit(writer, "setp.lt.u32 %%p, %%offset, %d", count);
}

// No two stores have one value, and each value that is read is used.
static void use_variable(KernelWriter *writer, Actor actor, int variable, bool may_change) {
    const int kind = below(writer, may_change ? 4 : 1);
    choose(writer, actor, below(writer, 6) == 0 ? 2 : 1);
    g_autofree char *address =
        g_strdup_printf("[%%variable%d+%d]", variable, 4 * (below(writer, 5) == 0));
    if (kind == 0) {
        emit(writer, "@%%p ld.u32 %%value, %s", address);
        emit(writer, "@%%p st.u32 [%%own], %%value");
    } else if (kind == 1) {
        emit(writer, "@%%p red.%s.add.u32 %s, 65536", usually(writer, "gpu", "cta"), address);
    } else {
        emit(writer, "mad.lo.u32 %%stored, %%id, 1000003, %d", writer->line);
        emit(writer, "@%%p st.u32 %s, %%stored", address);
    }
}

static void fence(KernelWriter *writer, Actor actor) {
    choose(writer, actor, below(writer, 4) == 0 ? 32 : 1);
    if (below(writer, 8) != 0)
        emit(writer, "@%%p membar.%s", usually(writer, "gl", "cta"));
}

static void pass_by_flag(KernelWriter *writer, Actor from, Actor to) {
    const int flag = 4 * below(writer, FLAGS);
    const bool by_fences = below(writer, 3) != 0;
    if (by_fences)
        fence(writer, from);
    choose(writer, from, 1);
    const char *release = by_fences ? "relaxed" : usually(writer, "release", "relaxed");
    const bool adds = below(writer, 2);
    emit(writer, "@%%p %s.%s.%s%s.u32 [%%flags+%d], 1", adds ? "red" : "st", release,
         usually(writer, "gpu", "cta"), adds ? ".add" : "", flag);

    choose(writer, to, 1);
    const char *acquire = by_fences ? "relaxed" : usually(writer, "acquire", "relaxed");
    const int read = below(writer, 10) == 0 ? 4 * below(writer, FLAGS) : flag;
    if (below(writer, 2))
        emit(writer, "@%%p atom.%s.%s.add.u32 %%seen, [%%flags+%d], 1", acquire,
             usually(writer, "gpu", "cta"), read);
    else
        emit(writer, "@%%p ld.%s.%s.u32 %%seen, [%%flags+%d]", acquire,
             usually(writer, "gpu", "cta"), read);
    emit(writer, "@%%p st.u32 [%%own], %%seen");
    if (by_fences)
        fence(writer, to);
}

static void meet_in_warp(KernelWriter *writer, Actor from, Actor to) {
    const guint32 pair = 1U << from.thread % 32 | 1U << (below(writer, 5) ? to.thread % 32 : 5);
    const guint32 mask = below(writer, 3) ? pair : G_MAXUINT32;
    emit(writer, "and.b32 %%offset, %%lane_bit, %u", mask);
    emit(writer, "setp.ne.u32 %%p, %%offset, 0");
    emit(writer, "@%%p bar.warp.sync %u", mask);
}

static void meet_in_two_warps(KernelWriter *writer, Actor from, Actor to) {
    const int first = from.thread / 32;
    const int second = below(writer, 5) ? to.thread / 32 : 3 - first - to.thread / 32;
    const int barrier = ++writer->barriers_used;
    emit(writer, "setp.eq.u32 %%p, %%warp, %d", first);
    emit(writer, "@%%p bar.%s %d, 64", below(writer, 2) ? "arrive" : "sync", barrier);
    emit(writer, "setp.eq.u32 %%p, %%warp, %d", second);
    emit(writer, "@%%p bar.sync %d, 64", barrier);
}

static void pass(KernelWriter *writer, Actor from, Actor to, bool simple) {
    const int way = from.block == to.block ? below(writer, 4) : 0;
    if (way == 0 && !simple)
        pass_by_flag(writer, from, to);
    else if (way == 1)
        emit(writer, "bar.sync 0");
    else if (way > 1 && from.thread / 32 == to.thread / 32)
        meet_in_warp(writer, from, to);
    else if (way > 1 && !simple && writer->barriers_used + 1 < NAMED_BARRIERS)
        meet_in_two_warps(writer, from, to);
}

// Blocks run in order, so a variable is passed on within a block or to a later one.
static Actor next_actor(const KernelWriter *writer, Actor last, bool stays) {
    static const int threads[] = {0, 1, 2, 32, 33, 64};
    const int block = stays ? last.block : MIN(last.block + below(writer, 2), BLOCKS - 1);
    return (Actor){block, threads[below(writer, G_N_ELEMENTS(threads))]};
}

// Each holder hands the variable to the next. Or else several read it, and each hands it to the
// last.
static void pass_variable(KernelWriter *writer, int variable, bool simple) {
    const bool stays = variable == SHARED_VARIABLE || simple;
    const bool gathers = below(writer, 3) == 0;
    const int count = 2 + below(writer, MOST_HOLDERS - 1);
    Actor holders[MOST_HOLDERS] = {next_actor(writer, (Actor){0}, false)};
    for (int i = 1; i < count; i++)
        holders[i] = next_actor(writer, holders[i - 1], stays && below(writer, 8) != 0);
    for (int i = 0; i + 1 < count; i++) {
        use_variable(writer, holders[i], variable, !gathers);
        if (!gathers)
            pass(writer, holders[i], holders[i + 1], simple);
    }
    for (int i = 0; gathers && i + 1 < count; i++)
        pass(writer, holders[i], holders[count - 1], simple);
    use_variable(writer, holders[count - 1], variable, true);
}

char *random_kernel(GRand *random) {
    KernelWriter writer = {
        random,
        .text = g_string_new(
            ".version 8.0\n.target sm_90\n.address_size 64\n.file 1 \"random.cu\"\n"
            ".entry random(.param .u64 own, .param .u64 flags, .param .u64 v0, .param .u64 v1, "
            ".param .u64 v2) {\n"
            ".shared .align 8 .b8 tile[8];\n.reg .pred %p;\n"
            ".reg .b32 %id, %offset, %value, %stored, %seen, %warp, %lane_bit;\n"
            ".reg .b64 %own, %flags, %variable<4>;\n"
            "ld.param.u64 %own, [own]; ld.param.u64 %flags, [flags];\n"
            "ld.param.u64 %variable0, [v0]; ld.param.u64 %variable1, [v1];\n"
            "ld.param.u64 %variable2, [v2]; cvta.shared.u64 %variable3, tile;\n"
            "mov.u32 %id, %ctaid.x; mov.u32 %offset, %tid.x; mad.lo.u32 %id, %id, 96, %offset;\n"
            "shr.u32 %warp, %offset, 5; mov.u32 %lane_bit, %lanemask_eq;\n"
            "mad.wide.u32 %own, %id, 4, %own;\n")};
    // Kernels with no fence take other paths through the check.
    const bool simple = below(&writer, 4) == 0;
    for (int variable = 0; variable <= SHARED_VARIABLE; variable++)
        pass_variable(&writer, variable, simple);
    g_string_append(writer.text, "ret;\n}\n");
    return g_string_free(writer.text, false);
}
