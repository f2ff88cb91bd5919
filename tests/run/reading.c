// From the wire's events to a result and its JSON.
#include <string.h>

#include "run/exec/events.h"
#include "run/result/json.h"
#include "support/running.h"

// The events are written with single quotes, which `read_events` turns into double ones.
static const char sample_events[] =
    "{'event':'start','format':1}\n"
    "{'event':'site','site':5,'frames':[1000,24,99]}\n"
    "{'event':'site','site':6,'frames':[29]}\n"
    "{'event':'call','api':'launch','family':0,'call_site':6,'kernel':'fill','grid':[2,1,1],"
    "'block':[5,5,1],'shared_bytes':0,'stream':'stream#1','status':0}\n"
    "{'event':'finding','finding':9,'kind':'out-of-bounds','severity':'error','file':'a.cu',"
    "'line':15,'message':'once','kernel':'fill','launch_site':6,'fatal':true}\n"
    "{'event':'related','finding':9,'site':5,'note':'allocated here'}\n"
    "{'event':'repeats','finding':9,'count':3,'message':'thrice \xff'}\n"
    "{'event':'note','text':'a note'}\n"
    "{'event':'note','text':'a note'}\n"
    "{'event':'call','api':'cudaMemcpy','family':0,'call_site':5,'arguments':'host','status':700}\n"
    "{'event':'call','api':'cuInit','family':1,'call_site':0,'status':4321}\n"
    "{'event':'stop','site':5,'api':'cudaFree','family':0,'call_site':5}\n";

// An address below 1000 is that line of a.cu, and any other is in a header of CUDA's.
static Place locate(uint32_t address, G_GNUC_UNUSED void *unused) {
    return address < 1000 ? (Place){"a.cu", address} : (Place){0};
}

static char *translate(const char *text, G_GNUC_UNUSED void *unused) {
    return g_strdup(text);
}

static HostVariable *find_variable(G_GNUC_UNUSED WireVariable holder, G_GNUC_UNUSED void *unused) {
    return NULL;
}

static char *allocated_at(G_GNUC_UNUSED Place place, G_GNUC_UNUSED void *unused) {
    return NULL;
}

static json_t *read_events(const char *events, size_t size, size_t piece) {
    g_autofree char *bytes = g_memdup2(events, size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = bytes[i] == '\'' ? '"' : bytes[i];

    g_autoptr(RunResult) result = run_result_new(BACKEND_SIM);
    g_autoptr(EventReader) reader =
        event_reader_new(result, (EventSymbols){.locate = locate,
                                                .translate = translate,
                                                .find_variable = find_variable,
                                                .allocated_at = allocated_at});
    for (size_t start = 0; start < size; start += piece)
        event_reader_feed(reader, bytes + start, MIN(piece, size - start));
    event_reader_finish(reader);
    return run_result_to_json(result);
}

TEST(the_json_has_the_fields_that_are_promised) {
    json_t *run = read_events(sample_events, strlen(sample_events), strlen(sample_events));
    assert_json_int(run, "format", 1);
    assert_json_text(run, "backend", "sim");
    assert_json_text(run, "outcome", "exited");
    assert_json_int(run, "code", 0);
    assert_json_text(run, "stdout", "");
    assert_json_text(run, "stderr", "");

    assert_json_text(run, "calls.0.kernel", "fill");
    assert_json_int(run, "calls.0.block.1", 5);
    assert_json_text(run, "calls.0.stream", "stream#1");
    assert_json_text(run, "calls.1.api", "cudaMemcpy");
    assert_json_text(run, "calls.1.status", "cudaErrorIllegalAddress");
    assert_json_text(run, "calls.1.file", "a.cu");
    assert_json_int(run, "calls.1.line", 24);
    assert_json_text(run, "calls.2.status", "status 4321");
    assert_true(json_is_null(json_at(run, "calls.2.file")));

    assert_json_text(run, "findings.0.kind", "out-of-bounds");
    assert_json_text(run, "findings.0.severity", "error");
    assert_json_int(run, "findings.0.line", 15);
    assert_json_text(run, "findings.0.message", "thrice \uFFFD");
    assert_json_int(run, "findings.0.count", 3);
    assert_json_int(run, "findings.0.related.0.line", 24);
    assert_json_text(run, "findings.0.related.0.note", "allocated here");

    assert_json_int(run, "first_failure.index", 1);
    assert_contains(json_text_at(run, "first_failure.origin"),
                    "in fill, line 15, launched at line 29.");
    assert_int_equal(json_size_at(run, "notes"), 1);
    assert_json_text(run, "stopped.api", "cudaFree");
    json_decref(run);
}

TEST(the_stream_may_come_in_pieces_of_any_size) {
    json_t *whole = read_events(sample_events, strlen(sample_events), strlen(sample_events));
    for (size_t piece = 1; piece < 100; piece++) {
        json_t *pieced = read_events(sample_events, strlen(sample_events), piece);
        assert_true(json_equal(pieced, whole));
        json_decref(pieced);
    }
    json_decref(whole);
}

TEST(a_corrupted_stream_still_gives_whole_json) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 2000; round++) {
        g_autofree char *events = g_strdup(sample_events);
        for (int changes = 0; changes < 4; changes++)
            events[g_rand_int_range(random, 0, sizeof sample_events - 1)] =
                "-019ax'\n\x80"[g_rand_int_range(random, 0, 10)];
        json_t *run = read_events(events, sizeof sample_events - 1, 64);
        for (size_t i = 0; i < json_size_at(run, "calls"); i++) {
            json_t *call = json_array_get(json_at(run, "calls"), i);
            assert_true(json_is_string(json_at(call, "api")));
            assert_true(json_is_string(json_at(call, "status")));
        }
        assert_true(json_is_string(json_at(run, "summary")));
        json_decref(run);
    }
}

TEST(a_flood_of_findings_is_bounded_and_keeps_the_fatal_one_first) {
    g_autoptr(GString) events = g_string_new(NULL);
    g_autofree char *endless = g_strnfill(1 << 20, 'x');
    g_string_append_printf(events, "{'event':'note','text':'%s'}\n", endless);
    for (int i = 0; i < 3 * MOST_FINDINGS; i++)
        g_string_append_printf(events, "{'event':'finding','kind':'leak','message':'%d'}\n", i);
    g_string_append(events, "{'event':'finding','kind':'bad-address','fatal':true}\n");

    json_t *run = read_events(events->str, events->len, 4096);
    assert_int_equal(json_size_at(run, "findings"), MOST_FINDINGS + 1);
    assert_json_text(run, "findings.0.kind", "bad-address");
    assert_json_text(run, "notes.0", "There were more findings than are listed.");
    json_decref(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_json_has_the_fields_that_are_promised),
        cmocka_unit_test(the_stream_may_come_in_pieces_of_any_size),
        cmocka_unit_test(a_corrupted_stream_still_gives_whole_json),
        cmocka_unit_test(a_flood_of_findings_is_bounded_and_keeps_the_fatal_one_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
