// Holds the debugger to the values that the comments in values.cu give.
#include <string.h>

#include "stops.h"

static const char STOP[] = "// stop";
static const char ARROW[] = " => ";

static bool agrees(const char *text, const char *wanted) {
    return *wanted == '!' ? *text == '!' && strstr(text, wanted + 1) : g_str_equal(text, wanted);
}

// Returns how many values are wrong.
static unsigned check_stop(DebugSession *session, char **lines, unsigned first) {
    g_autoptr(GPtrArray) expressions = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    const char *arrow = NULL;
    for (char **line = lines + first + 1; *line && (arrow = strstr(*line, ARROW)); line++) {
        const char *start = *line + strlen("//");
        g_ptr_array_add(expressions, g_strstrip(g_strndup(start, (gsize)(arrow - start))));
        g_ptr_array_add(wanted, (char *)arrow + strlen(ARROW));
    }
    assert_true(expressions->len > 0);
    unsigned code = first;
    while (g_str_has_prefix(lines[code], "//"))
        code++;
    const char *condition = lines[first] + strlen(STOP);
    stop_at_line(session, code + 1, *condition ? condition + strlen(" if ") : NULL);

    g_autoptr(GPtrArray) texts = print_all(session, expressions);
    unsigned wrong = 0;
    for (guint i = 0; i < texts->len; i++) {
        if (agrees(texts->pdata[i], wanted->pdata[i]))
            continue;
        print_error("values.cu:%u: %s is %s\n", first + 2 + i, (char *)expressions->pdata[i],
                    (char *)texts->pdata[i]);
        wrong++;
    }
    return wrong;
}

TEST(every_stop_shows_the_values_that_its_comment_gives) {
    g_autoptr(DebugSession) session = open_program("values.cu");
    g_auto(GStrv) lines =
        g_strsplit(debug_source(session, debug_session_stop(session)->place.file), "\n", -1);
    for (char **line = lines; *line; line++)
        g_strstrip(*line);
    unsigned stops = 0;
    unsigned wrong = 0;
    for (unsigned i = 0; lines[i]; i++) {
        if (g_str_has_prefix(lines[i], STOP)) {
            wrong += check_stop(session, lines, i);
            stops++;
        }
    }
    assert_true(stops > 30);
    assert_int_equal(wrong, 0);
}

int run_value_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_stop_shows_the_values_that_its_comment_gives),
    };
    return cmocka_run_group_tests_name("values", tests, NULL, NULL);
}
