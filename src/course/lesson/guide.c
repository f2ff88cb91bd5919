#include "course/lesson/guide.h"

#include "course/lesson/expectation.h"

enum { MOST_TIMES = 1000 * 1000 };

static const char *read_text(YamlValue value) {
    g_autofree char *text = value_prose(value);
    return *text ? g_intern_string(text) : NULL;
}

static StartLocation read_start_location(YamlValue guide) {
    const YamlValue finding = value_optional(guide, "finding");
    const YamlValue call = value_optional(guide, "call");
    const YamlValue line = value_optional(guide, "line");
    const YamlValue time = value_optional(guide, "time");
    const YamlValue condition = value_optional(guide, "if");
    if (value_present(finding) + value_present(call) + value_present(line) != 1)
        value_error(guide, "A guide needs just one of \"finding\", \"call\" and \"line\".");
    if (value_present(time) && !value_present(call))
        value_error(time, "\"time\" goes with \"call\".");
    if (value_present(condition) && !value_present(line))
        value_error(condition, "\"if\" goes with \"line\".");

    if (value_present(call))
        return (StartLocation){START_AT_CALL, .api = read_text(call),
                               .earlier = (unsigned)value_integer(time, 1, MOST_TIMES, 1) - 1};
    if (value_present(line))
        return (StartLocation){START_AT_LINE, .code = read_text(line),
                               .condition = read_text(condition)};
    g_auto(GStrv) kinds = finding_names();
    const int kind = value_choice(finding, "kind of finding", (const char *const *)kinds, 0);
    return (StartLocation){START_AT_FINDING, .finding = (FindingKind)kind};
}

static ArrayChoice read_array(YamlValue guide) {
    return (ArrayChoice){
        .expression = read_text(value_optional(guide, "array")),
        .element = read_text(value_optional(guide, "element")),
        .width = (unsigned)value_integer(value_optional(guide, "width"), 1, WIDEST_ARRAY, 0),
        .by_columns =
            value_choice(value_optional(guide, "order"), "order", NAMES("rows", "columns"), 0) == 1,
    };
}

Guide guide_read(YamlValue value, unsigned case_count) {
    if (!value_present(value))
        return (Guide){0};
    value_allow_keys(value, NAMES("case", "finding", "call", "time", "line", "if", "show", "array",
                                  "element", "width", "order", "says"));
    Guide guide = {.location = read_start_location(value)};
    guide.case_number =
        (unsigned)value_integer(value_optional(value, "case"), 1, (int)case_count, 1);
    guide.array = read_array(value);
    guide.pane = (DebugPane)value_choice(
        value_optional(value, "show"), "pane",
        NAMES("values", "lanes", "threads", "array", "access", "calls", "findings", "ptx"),
        guide.array.expression ? DEBUG_PANE_ARRAY : DEBUG_PANE_VALUES);
    guide.says = read_text(value_required(value, "says"));
    return guide;
}
