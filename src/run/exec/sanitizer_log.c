// A log is a list of reports, each a headline and some indented lines:
//
//     ========= Invalid __global__ write of size 4 bytes
//     =========     at fill(int *)+0x1a0 in /week1/a.cu:7
//     =========     by thread (32,0,0) in block (0,0,0)
//     =========     Access to 0x7f28dc800080 is out of bounds
//     =========     and is 1 bytes after the nearest allocation at 0x7f28dc800000 of size 128 bytes
//     =========         Host Frame: main in /week1/a.cu:68 [0x16ce] in program
//
// The tool can also write XML, but leaves the allocation out of that.
#include "run/exec/sanitizer_log.h"

#include <inttypes.h>
#include <string.h>

#include "run/result/explain.h"

#define MARGIN "========= "

// An H100 does not fault on an access within NEARBY bytes of an allocation. An address below
// NEAR_NULL is taken for an index on a null pointer.
enum { NEARBY = 2 << 20, NEAR_NULL = 1 << 22 };

typedef struct {
    RunResult *result;
    UserFileName user_file_name;
    const void *user_data;
    GHashTable *patterns; // a GRegex for each that has been used
    GHashTable *overruns; // an allocation's address, to the index of the finding that is about it

    // The tool ends the program's context at the first fault. Calls then fail and memory leaks,
    // through no fault of the program's.
    bool device_stopped;
    char *tool_error;
} SanitizerReader;

// Returns the whole match and its groups, or NULL.
static GStrv match(const SanitizerReader *reader, const char *pattern, const char *text) {
    GRegex *regex = g_hash_table_lookup(reader->patterns, pattern);
    if (!regex) {
        regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
        g_hash_table_insert(reader->patterns, (void *)pattern, regex);
    }
    g_autoptr(GMatchInfo) found = NULL;
    return g_regex_match(regex, text, 0, &found) ? g_match_info_fetch_all(found) : NULL;
}

// Large numbers have commas in them.
static uint64_t number_in(const char *digits) {
    g_autoptr(GString) plain = g_string_new(digits);
    g_string_replace(plain, ",", "", 0);
    return g_ascii_strtoull(plain->str, NULL, 0);
}

// Early versions of CUDA 12 put the place before the function.
static Place place_in(const SanitizerReader *reader, const char *line) {
    g_auto(GStrv) found = match(reader, "(?: in |Frame: ?)(/[^:]+):(\\d+)", line);
    g_autofree char *name = found ? reader->user_file_name(found[1], reader->user_data) : NULL;
    return name ? (Place){run_result_intern(reader->result, name), (uint32_t)number_in(found[2])}
                : (Place){0};
}

static bool is_host_frame(const char *line) {
    return strstr(line, "Host Frame:");
}

// The innermost line of the user's own.
static Place device_place(const SanitizerReader *reader, char **lines) {
    Place place = {0};
    for (; *lines && !place.file && !is_host_frame(*lines); lines++)
        place = place_in(reader, *lines);
    return place;
}

static const Call *call_made_at(const RunResult *result, Place place) {
    for (guint i = 0; place.file && i < result->calls->len; i++) {
        const Call *call = &g_array_index(result->calls, Call, i);
        if (place_equal(call->place, place))
            return call;
    }
    return NULL;
}

// A launch passes through a stub that has the kernel's line, so the plain run's calls say which
// frame is the call.
static Call host_call(const SanitizerReader *reader, char **lines) {
    Call innermost = {0};
    for (; *lines; lines++) {
        const Place place = is_host_frame(*lines) ? place_in(reader, *lines) : (Place){0};
        const Call *call = call_made_at(reader->result, place);
        if (call)
            return *call;
        if (!innermost.place.file)
            innermost.place = place;
    }
    return innermost;
}

typedef struct {
    const char *text;
    char **lines;
    char **headline; // the groups of the pattern that it matched
} SanitizerReport;

static char *thread_of(const SanitizerReader *reader, const SanitizerReport *report) {
    g_auto(GStrv) found = match(reader, "by thread (\\(.*?\\)) in block (\\(.*?\\))", report->text);
    return found ? g_strdup_printf("thread %s of block %s", found[1], found[2])
                 : g_strdup("a thread");
}

static guint add_finding(const SanitizerReader *reader, Finding finding, const char *message) {
    finding.message = run_result_intern(reader->result, message);
    finding.count = MAX(finding.count, 1);
    return run_result_merge_finding(reader->result, &finding);
}

// `description` follows the thread in the message.
static guint add_in_kernel(const SanitizerReader *reader, const SanitizerReport *report,
                           Finding finding, const char *description) {
    const Call launch = host_call(reader, report->lines);
    const Place place = device_place(reader, report->lines);
    finding.place = place.file ? place : launch.place;
    finding.kernel = launch.kernel;
    finding.launch = launch.place;
    finding.related = &(Related){launch.place, "launched here"};
    finding.related_count = launch.place.file != NULL;
    g_autofree char *thread = thread_of(reader, report);
    g_autofree char *message = g_strjoin(" ", thread, description, NULL);
    return add_finding(reader, finding, message);
}

// The tool also stops at accesses that a GPU survives. Anything else is what the plain run's sticky
// error came from, if it had one.
static guint add_fault(SanitizerReader *reader, const SanitizerReport *report, FindingKind kind,
                       bool gpu_survives, const char *description) {
    g_autoptr(Explanation) failure = explain_first_failure(reader->result);
    const bool fatal =
        failure && failure->reports_earlier_fault && !failure->fault && !gpu_survives;
    reader->device_stopped = true;
    return add_in_kernel(reader, report, (Finding){kind, .fatal = fatal}, description);
}

static const char *verb_for(const char *access) {
    if (g_ascii_strcasecmp(access, "read") == 0)
        return "reads";
    return g_ascii_strcasecmp(access, "write") == 0 ? "writes" : "updates";
}

// Linux puts a program's own data and heap, and its stack, in these parts of the address space.
static bool is_host_address(uint64_t address) {
    return address >> 40 == 0x55 || address >> 40 == 0x56 || address >> 34 == 0x7ffc >> 2;
}

static void read_wild_access(SanitizerReader *reader, const SanitizerReport *report,
                             const char *action) {
    g_auto(GStrv) found = match(reader, "(0x[[:xdigit:]]+) is ", report->text);
    const uint64_t address = found ? number_in(found[1]) : UINT64_MAX;
    const char *where = "far from any allocation, or in one that has been freed";
    if (is_host_address(address))
        where = "of the host's memory, which the device cannot reach";
    else if (address < NEAR_NULL)
        where = "through a null pointer";
    g_autofree char *description = g_strjoin(" ", action, where, NULL);
    add_fault(reader, report, is_host_address(address) ? FINDING_HOST_POINTER : FINDING_BAD_ADDRESS,
              false, description);
}

static void read_overrun(SanitizerReader *reader, const SanitizerReport *report,
                         const char *action) {
    g_auto(GStrv) near =
        match(reader,
              "is (inside|([\\d,]+) bytes? (after|before)) the nearest allocation at (\\w+) "
              "of size ([\\d,]+)",
              report->text);
    if (!near || number_in(near[2]) > NEARBY) {
        read_wild_access(reader, report, action);
        return;
    }
    const uint64_t distance = number_in(near[2]);
    g_autoptr(GString) description = g_string_new(action);
    if (g_str_equal(near[3], "before"))
        g_string_append_printf(description, ", %" PRIu64 " before the start", distance);
    else if (g_str_equal(near[3], "after"))
        g_string_append_printf(description, ", %" PRIu64 " past the end", distance - 1);
    else
        g_string_append(description, ", some of them past the end");
    g_string_append_printf(description, " of an allocation of %" PRIu64 " bytes%s",
                           number_in(near[5]),
                           distance >= 256 ? ", or in one that has been freed" : "");
    const guint known = reader->result->findings->len;
    if (add_fault(reader, report, FINDING_OUT_OF_BOUNDS, true, description->str) == known)
        g_hash_table_insert(reader->overruns, g_strdup(near[4]), GUINT_TO_POINTER(known));
}

static void read_invalid_access(SanitizerReader *reader, const SanitizerReport *report) {
    const char *space = report->headline[1];
    const uint64_t size = number_in(report->headline[3]);
    g_autofree char *action = g_strdup_printf(
        "%s %" PRIu64 " byte%s", verb_for(report->headline[2]), size, size == 1 ? "" : "s");
    if (strstr(report->text, "is misaligned")) {
        g_autofree char *description =
            g_strdup_printf("%s at an address that is not a multiple of %" PRIu64, action, size);
        add_fault(reader, report, FINDING_MISALIGNED, false, description);
    } else if (g_str_equal(space, "global")) {
        read_overrun(reader, report, action);
    } else {
        g_autofree char *description = g_strdup_printf("%s outside its %s memory", action, space);
        add_fault(reader, report, FINDING_OUT_OF_BOUNDS, false, description);
    }
}

static void read_assertion(SanitizerReader *reader, const SanitizerReport *report) {
    add_fault(reader, report, FINDING_ASSERTION, false,
              strstr(report->headline[0], "assert") ? "fails an assertion"
                                                    : "traps, which stops the kernel");
}

static void read_stack_overflow(SanitizerReader *reader, const SanitizerReport *report) {
    add_fault(reader, report, FINDING_STACK_OVERFLOW, false, "runs out of stack");
}

static void read_bad_free(SanitizerReader *reader, const SanitizerReport *report) {
    g_autofree char *description =
        g_strconcat("misuses the device's heap: ", report->headline[1], NULL);
    add_fault(reader, report, FINDING_BAD_FREE, false, description);
}

static void read_other_fault(SanitizerReader *reader, const SanitizerReport *report) {
    g_autofree char *description = g_strconcat("stops the device: ", report->lines[0], NULL);
    add_fault(reader, report,
              strstr(description, "isaligned") ? FINDING_MISALIGNED : FINDING_BAD_ADDRESS, false,
              description);
}

static void read_barrier_error(SanitizerReader *reader, const SanitizerReport *report) {
    if (strstr(report->headline[1], "in block"))
        add_in_kernel(reader, report, (Finding){.kind = FINDING_BARRIER},
                      "waits at a barrier that not all of its block reaches");
    else
        add_in_kernel(reader, report, (Finding){.kind = FINDING_WARP_MASK},
                      "gives a mask that does not match the lanes that take part");
}

static void read_uninitialised(SanitizerReader *reader, const SanitizerReport *report) {
    const uint64_t size = number_in(report->headline[2]);
    g_autofree char *description =
        g_strdup_printf("reads %" PRIu64 " byte%s of %s memory that nothing has written", size,
                        size == 1 ? "" : "s", report->headline[1]);
    add_in_kernel(reader, report, (Finding){.kind = FINDING_UNINITIALISED}, description);
}

// The tool cannot tell a struct's padding from a result that was never written.
static void read_copy_error(SanitizerReader *reader, const SanitizerReport *report) {
    const Call call = host_call(reader, report->lines);
    const bool unwritten = strstr(report->text, "Uninitialized");
    g_autofree char *message = g_strdup_printf(
        "%s copies %" PRIu64 " bytes, some of which %s", call.api ? call.api : "this call",
        number_in(report->headline[1]), unwritten ? "nothing has written" : "are in no allocation");
    add_finding(reader,
                (Finding){unwritten ? FINDING_UNINITIALISED : FINDING_BAD_COPY,
                          unwritten ? SEVERITY_WARNING : SEVERITY_ERROR, .place = call.place},
                message);
}

static void read_failed_call(SanitizerReader *reader, const SanitizerReport *report) {
    const char *status = report->headline[1];
    const Call call = host_call(reader, report->lines);
    if (reader->device_stopped || strstr(status, "NotReady") || strstr(status, "NOT_READY") ||
        g_str_has_suffix(report->headline[2], "LastError"))
        return;
    const char *api = call.kernel ? "the launch" : report->headline[2];
    FindingKind kind = FINDING_FAILED_CALL;
    if (strstr(api, "Free") || strstr(api, "Memcpy") || strstr(api, "Memset"))
        kind = strstr(api, "Free") ? FINDING_BAD_FREE : FINDING_BAD_COPY;
    g_autofree char *message = g_strdup_printf("%s fails with %s", api, status);
    add_finding(reader, (Finding){kind, .place = call.place}, message);
}

// What is left when the tool stops the device says where an overrun's allocation was made.
static void read_leak(SanitizerReader *reader, const SanitizerReport *report) {
    const Place place = host_call(reader, report->lines).place;
    void *index = NULL;
    if (g_hash_table_lookup_extended(reader->overruns, report->headline[2], NULL, &index))
        finding_relate(&g_array_index(reader->result->findings, Finding, GPOINTER_TO_UINT(index)),
                       (Related){place, "allocated here"});
    if (reader->device_stopped || run_result_first_failure(reader->result))
        return;
    g_autofree char *message =
        g_strdup_printf("an allocation of %" PRIu64 " bytes made %s is never freed",
                        number_in(report->headline[1]), place.file ? "here" : "in a kernel");
    add_finding(reader, (Finding){FINDING_LEAK, SEVERITY_WARNING, .place = place}, message);
}

// The first line is one access, and each of the others one that it races with.
static void read_race(SanitizerReader *reader, const SanitizerReport *report) {
    const Severity severity =
        g_str_equal(report->headline[1], "Error") ? SEVERITY_ERROR : SEVERITY_WARNING;
    Related first = {place_in(reader, report->lines[0]), "the other access"};
    for (char **line = report->lines + 1; *line; line++) {
        g_auto(GStrv) other = match(reader, "and (\\w+) access at .*\\[([\\d,]+) hazard", *line);
        if (!other)
            continue;
        g_autofree char *message = g_strdup_printf(
            "a thread %s shared memory that another %s, with no barrier between them",
            verb_for(other[1]), verb_for(report->headline[2]));
        add_finding(reader,
                    (Finding){FINDING_RACE, severity, place_in(reader, *line),
                              .count = number_in(other[2]), .related = &first,
                              .related_count = first.place.file != NULL},
                    message);
    }
}

static Finding *race_without_threads(const RunResult *result, Place place, Place other) {
    for (guint i = 0; i < result->findings->len; i++) {
        Finding *race = &g_array_index(result->findings, Finding, i);
        if (race->kind == FINDING_RACE && g_str_has_prefix(race->message, "a thread") &&
            place_equal(race->place, place) && race->related_count > 0 &&
            place_equal(race->related[0].place, other))
            return race;
    }
    return NULL;
}

// Gives its threads and its launch to the race that an earlier log had for the same two lines.
static void read_hazard(SanitizerReader *reader, const SanitizerReport *report) {
    static const char *const ACCESS = "(\\w+) Thread (\\(.*?\\))";
    for (int later = 1; later <= 2 && g_strv_length(report->lines) > 2; later++) {
        const char *here = report->lines[later];
        const char *there = report->lines[3 - later];
        g_auto(GStrv) own = match(reader, ACCESS, here);
        g_auto(GStrv) other = match(reader, ACCESS, there);
        Finding *race =
            race_without_threads(reader->result, place_in(reader, here), place_in(reader, there));
        if (!own || !other || !race)
            continue;
        g_autofree char *message = g_strdup_printf("thread %s of block %s %s shared memory that "
                                                   "thread %s %s, with no barrier between them",
                                                   own[2], report->headline[1], verb_for(own[1]),
                                                   other[2], verb_for(other[1]));
        const Call launch = host_call(reader, report->lines);
        race->message = run_result_intern(reader->result, message);
        race->kernel = launch.kernel;
        race->launch = launch.place;
        finding_relate(race, (Related){launch.place, "launched here"});
    }
}

static void read_unlisted(SanitizerReader *reader, const SanitizerReport *report G_GNUC_UNUSED) {
    run_result_add_note(reader->result, "compute-sanitizer found more than it listed, so some "
                                        "counts are too low, and later faults may be missing.");
}

static void read_tool_error(SanitizerReader *reader, const SanitizerReport *report) {
    if (!reader->tool_error)
        reader->tool_error = g_strdup(report->headline[1]);
}

static const struct {
    const char *headline;
    void (*read)(SanitizerReader *reader, const SanitizerReport *report);
} KINDS[] = {
    {"^Invalid __(\\w+?)__ (\\w+) of size (\\d+)", read_invalid_access},
    {"^Uninitialized __(\\w+?)__ memory read of size (\\d+)", read_uninitialised},
    {"^Host API memory access error .* of size ([\\d,]+)", read_copy_error},
    {"^Program hit (\\w+) .* call to (\\w+)", read_failed_call},
    {"^Leaked ([\\d,]+) bytes? at (\\w+)", read_leak},
    {"^(\\w+): Race reported between (\\w+) access", read_race},
    {"^.* hazard detected .* in block (\\(.*?\\))", read_hazard},
    {"^Barrier error detected\\. (.*)", read_barrier_error},
    {"^Malloc/Free Error encountered ?: (.*)", read_bad_free},
    {"^(Warp assert|Trace/breakpoint trap)", read_assertion},
    {"^Stack overflow", read_stack_overflow},
    {"^ERROR SUMMARY: .* not printed", read_unlisted},
    {"^(?:Internal Sanitizer )?Error: (?!process didn't)(.*)", read_tool_error},
    {"(?s)\\n +by thread \\(", read_other_fault},
};

static void read_report(SanitizerReader *reader, const char *text) {
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        g_auto(GStrv) headline = match(reader, KINDS[i].headline, text);
        if (headline) {
            g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
            KINDS[i].read(reader, &(SanitizerReport){text, lines, headline});
            return;
        }
    }
}

char *sanitizer_log_read(const char *log, RunResult *result, UserFileName user_file_name,
                         const void *user_data) {
    g_autoptr(GHashTable) patterns =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_regex_unref);
    g_autoptr(GHashTable) overruns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    SanitizerReader reader = {result, user_file_name, user_data, patterns, .overruns = overruns};

    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    g_autoptr(GString) report = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        const char *text = g_str_has_prefix(*line, MARGIN) ? *line + strlen(MARGIN) : "";
        if (*text != ' ') {
            read_report(&reader, report->str);
            g_string_truncate(report, 0);
        }
        g_string_append_printf(report, "%s\n", text);
    }
    read_report(&reader, report->str);
    if (!reader.tool_error && !strstr(log, " SUMMARY: "))
        return g_strdup("its log ends without a summary.");
    return reader.tool_error;
}
