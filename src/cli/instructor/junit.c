#include "cli/instructor/junit.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "text/layout/print.h"

enum { MOST_OUTPUT_BYTES = 8192 };

// XML cannot hold most control characters even escaped, so they are spelt out as for a terminal.
static char *xml_bytes(const char *bytes, size_t size) {
    static const PagePrinter plain = {.unicode = true};
    g_autofree char *text = print_untrusted(&plain, size > 0 ? bytes : "", size);
    return g_markup_escape_text(g_strchomp(text), -1);
}

static char *xml_text(const char *text) {
    return xml_bytes(text, strlen(text));
}

static void add_counts(GString *xml, const char *name, TestCounts counts, double seconds) {
    g_autofree char *safe_name = xml_text(name);
    g_string_append_printf(xml,
                           " name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"%u\" "
                           "skipped=\"%u\" time=\"%.3f\">\n",
                           safe_name, counts.tests + counts.skipped + counts.malformed,
                           counts.failed, counts.malformed, counts.skipped, seconds);
}

static void open_case(GString *xml, const LessonReport *report, const char *name, double seconds) {
    g_autofree char *lesson = xml_text(report->entry->id);
    g_autofree char *safe_name = xml_text(name);
    g_string_append_printf(xml, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">\n",
                           lesson, safe_name, seconds);
}

static void close_case(GString *xml) {
    g_string_append(xml, "    </testcase>\n");
}

// The first line of the text is the element's message, and all of it is its content.
static void add_message(GString *xml, const char *element, const char *text) {
    g_autofree char *safe = xml_text(text);
    g_string_append_printf(xml, "      <%s message=\"%.*s\">%s</%s>\n", element,
                           (int)strcspn(safe, "\n"), safe, safe, element);
}

static void add_stream(GString *xml, const char *element, GBytes *stream) {
    size_t size = 0;
    const char *bytes = g_bytes_get_data(stream, &size);
    g_autofree char *safe = xml_bytes(bytes, MIN(size, MOST_OUTPUT_BYTES));
    g_string_append_printf(xml, "      <%s>%s%s</%s>\n", element, safe,
                           size > MOST_OUTPUT_BYTES ? "\n[cut short]" : "", element);
}

static void add_failure(GString *xml, const TestResult *check) {
    const GPtrArray *failures = check->mismatches->failures;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < failures->len; i++)
        g_string_append_printf(text, "%s\n", (const char *)failures->pdata[i]);
    add_message(xml, "failure", text->str);
    if (check->run) {
        add_stream(xml, "system-out", check->run->output);
        add_stream(xml, "system-err", check->run->errors);
    }
}

static void add_check(GString *xml, const LessonReport *report, const TestResult *check) {
    g_autofree char *name = test_name(report, check);
    open_case(xml, report, name, test_seconds(check));
    if (!test_passed(check))
        add_failure(xml, check);
    close_case(xml);

    // The rest of the check did run, so what was skipped is a case of its own.
    for (guint i = 0; i < check->mismatches->skipped->len; i++) {
        const char *claim = check->mismatches->skipped->pdata[i];
        g_autofree char *claim_name = g_strdup_printf("%s: %s", name, claim);
        open_case(xml, report, claim_name, 0);
        g_string_append(xml, "      <skipped/>\n");
        close_case(xml);
    }
}

static void add_suite(GString *xml, const LessonReport *report, Backend backend) {
    const TestCounts counts = lesson_report_counts(report);
    g_string_append(xml, "  <testsuite");
    add_counts(xml, report->entry->id, counts, counts.seconds);
    g_string_append_printf(xml,
                           "    <properties>\n"
                           "      <property name=\"backend\" value=\"%s\"/>\n"
                           "    </properties>\n",
                           backend_name(backend));
    if (report->entry->problem) {
        open_case(xml, report, "lesson.yaml", 0);
        add_message(xml, "error", report->entry->problem->message);
        close_case(xml);
    }
    for (guint i = 0; i < report->tests->len; i++)
        add_check(xml, report, report->tests->pdata[i]);
    g_string_append(xml, "  </testsuite>\n");
}

// Written in place rather than renamed there, as the path may be a pipe or a device.
static bool write_report(const char *path, const char *text) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0777);
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written;
}

bool junit_write(const Verification *verification, const char *path, GError **error) {
    g_autoptr(GString) xml =
        g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites");
    add_counts(xml, "cudalab verify", verification_counts(verification), verification->seconds);
    for (guint i = 0; i < verification->reports->len; i++)
        add_suite(xml, verification->reports->pdata[i], verification->backend);
    g_string_append(xml, "</testsuites>\n");

    if (write_report(path, xml->str))
        return true;
    int cause = errno;
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause), "Cannot write %s: %s.", path,
                g_strerror(cause));
    return false;
}
