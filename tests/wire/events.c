// What the wire writes, as a JSON parser reads it.
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/check.h"
#include "support/scratch.h"
#include "wire/call.h"
#include "wire/event.h"

static int start_listening(void) {
    const int channel = memfd_create("events", 0);
    wire_connect(channel);
    return channel;
}

// Returns an array of the events that have been sent.
static json_t *stop_listening(int channel) {
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", channel);
    g_autofree char *text = read_file(path);
    wire_connect(-1);
    close(channel);

    json_t *events = json_array();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; line[0] && line[1]; line++) {
        assert_true(strlen(*line) < WIRE_LONGEST_EVENT);
        assert_int_equal(json_array_append_new(events, json_loads(*line, 0, NULL)), 0);
    }
    return events;
}

TEST(a_finding_is_followed_by_its_related_lines_and_its_repeats) {
    const int channel = start_listening();
    const WireRelated related = {{.site = 7}, "allocated here"};
    const uint32_t number = wire_report_finding(&(WireFinding){
        .kind = FINDING_OUT_OF_BOUNDS,
        .place = {"a.cu", 15, 0},
        .message = "reads \"past\" the end",
        .kernel = "fill",
        .fatal = true,
        .related = &related,
        .related_count = 1,
    });
    wire_report_repeats(number, UINT64_MAX, NULL, NULL);

    json_t *events = stop_listening(channel);
    assert_int_equal(json_array_size(events), 3);
    assert_json_text(events, "0.kind", "out-of-bounds");
    assert_json_text(events, "0.message", "reads \"past\" the end");
    assert_json_int(events, "0.line", 15);
    assert_true(json_bool_at(events, "0.fatal"));
    assert_json_int(events, "1.finding", number);
    assert_json_int(events, "1.site", 7);
    assert_json_int(events, "2.count", INT64_MAX);
    assert_null(json_at(events, "2.message"));
    json_decref(events);
}

TEST(any_text_and_any_number_come_back_as_they_were) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int length = g_rand_int_range(random, 0, 200); length > 0; length--)
            g_string_append_unichar(text, g_rand_int_range(random, 1, length % 4 ? 128 : 0xd800));
        const uint64_t bits = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
        const int64_t number = round == 0 ? INT64_MIN : (int64_t)bits >> round % 64;

        const int channel = start_listening();
        WireEvent event;
        wire_event_begin(&event, "test");
        wire_event_string(&event, "text", text->str);
        wire_event_number(&event, "number", number);
        wire_event_send(&event);

        json_t *events = stop_listening(channel);
        assert_json_text(events, "0.text", text->str);
        assert_json_int(events, "0.number", number);
        json_decref(events);
    }
}

TEST(texts_too_long_for_an_event_are_cut_and_it_stays_whole) {
    const int channel = start_listening();
    g_autofree char *endless = g_strnfill(100000, '\n');
    wire_report_finding(&(WireFinding){
        .place.file = endless, .message = endless, .kernel = endless, .fatal = true});

    json_t *events = stop_listening(channel);
    assert_true(g_str_has_suffix(json_text_at(events, "0.message"), "\n..."));
    assert_true(json_bool_at(events, "0.fatal"));
    json_decref(events);
}

TEST(a_site_is_sent_once_and_holds_only_the_programs_own_frames) {
    const uintptr_t ours = (uintptr_t)start_listening;
    const uintptr_t librarys = (uintptr_t)wire_report_note;
    const int channel = start_listening();
    const WireSite site = wire_site_of_addresses((uintptr_t[]){librarys, ours}, 2);
    assert_int_equal(wire_site_of_addresses(&ours, 1), site);
    assert_int_not_equal(wire_site_of_addresses((uintptr_t[]){ours, ours}, 2), site);
    assert_int_equal(wire_site_of_addresses(&librarys, 1), 0);
    assert_int_equal(wire_current_site(), 0);

    json_t *events = stop_listening(channel);
    assert_int_equal(json_array_size(events), 2);
    assert_json_int(events, "0.site", site);
    assert_int_equal(json_size_at(events, "0.frames"), 1);
    json_decref(events);
}

TEST(a_channel_that_has_broken_leaves_errno_alone) {
    wire_connect(12345);
    errno = EDOM;
    wire_report_note("lost");
    assert_int_equal(errno, EDOM);
    wire_connect(-1);
}

TEST(unsupported_ends_the_program_and_says_so_on_the_wire_or_else_on_stderr) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autoptr(Invocation) alone = invoke((Launch){.program = self}, WORDS("unsupported"));
    assert_status(alone, 1);
    assert_string_equal(alone->out, "buffered");
    assert_string_equal(alone->err, "cudalab: the simulator does not support textures\n");

    const Launch with_wire = {self, .environment = WORDS(WIRE_DESCRIPTOR_VARIABLE "=2")};
    g_autoptr(Invocation) wired = invoke(with_wire, WORDS("unsupported"));
    assert_status(wired, 1);
    assert_contains(wired->err, "{\"event\":\"unsupported\",\"what\":\"textures\"}\n");
    assert_lacks(wired->err, "cudalab:");
}

int main(int argc, G_GNUC_UNUSED char **argv) {
    if (argc > 1) {
        fputs("buffered", stdout);
        wire_report_note("dropped, with no channel");
        wire_report_unsupported("textures", (WirePlace){0});
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finding_is_followed_by_its_related_lines_and_its_repeats),
        cmocka_unit_test(any_text_and_any_number_come_back_as_they_were),
        cmocka_unit_test(texts_too_long_for_an_event_are_cut_and_it_stays_whole),
        cmocka_unit_test(a_site_is_sent_once_and_holds_only_the_programs_own_frames),
        cmocka_unit_test(a_channel_that_has_broken_leaves_errno_alone),
        cmocka_unit_test(unsupported_ends_the_program_and_says_so_on_the_wire_or_else_on_stderr),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
