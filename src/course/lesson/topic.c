#include "course/lesson/topic.h"

#include <string.h>

#include "base/suggest.h"

static GArray *all_topics(void) {
    GArray *topics = g_array_new(false, false, sizeof(Topic));
    g_auto(GStrv) names = status_names();
    for (GStrv name = names; *name; name++) {
        Topic topic = {.is_status = true};
        status_parse(*name, &topic.family, &topic.status);
        g_array_append_val(topics, topic);
    }
    for (Topic topic = {0}; topic.kind < FINDING_KIND_COUNT; topic.kind++)
        g_array_append_val(topics, topic);
    return topics;
}

const char *topic_name(Topic topic) {
    return topic.is_status ? status_name(topic.family, topic.status)
                           : finding_kind_name(topic.kind);
}

static const char *topic_words(Topic topic) {
    return topic.is_status ? status_string(topic.family, topic.status)
                           : finding_kind_title(topic.kind);
}

// Only letters and digits count, and British and American spellings are equal.
static char *normalise(const char *text) {
    GString *normalised = g_string_new(NULL);
    for (; *text; text++)
        if (g_ascii_isalnum(*text) || (*text == '-' && normalised->len == 0))
            g_string_append_c(normalised, g_ascii_tolower(*text));
    g_string_replace(normalised, "ialized", "ialised", 0);
    return g_string_free(normalised, false);
}

static bool is_named(Topic topic, const char *normalised) {
    g_autofree char *name = normalise(topic_name(topic));
    g_autofree char *words = normalise(topic_words(topic));
    g_autofree char *number = g_strdup_printf("%d", topic.status);
    return g_str_equal(normalised, name) || g_str_equal(normalised, words) ||
           (topic.is_status && g_str_equal(normalised, number));
}

GArray *topics_named(const char *text, GError **error) {
    g_autoptr(GArray) all = all_topics();
    g_autoptr(GArray) named = g_array_new(false, false, sizeof(Topic));
    g_autofree const char **names = g_new0(const char *, all->len + 1);
    g_autofree char *normalised = normalise(text);
    for (guint i = 0; i < all->len; i++) {
        const Topic topic = g_array_index(all, Topic, i);
        names[i] = topic_name(topic);
        if (is_named(topic, normalised))
            g_array_append_val(named, topic);
    }
    if (named->len > 0)
        return g_steal_pointer(&named);

    g_autofree char *help = suggestion(text, names);
    g_set_error(error, COURSE_ERROR, COURSE_ERROR_NOT_FOUND,
                "There is no status or kind of finding \"%s\".%s", text,
                *help ? help : " \"cudalab explain\" lists those that the course teaches.");
    return NULL;
}

static bool lists_status(const Lesson *lesson, StatusFamily family, int status) {
    const char *name = status_name(family, status);
    return name &&
           g_ptr_array_find_with_equal_func(lesson->taught_statuses, name, g_str_equal, NULL);
}

static bool lists(const Lesson *lesson, Topic topic) {
    return topic.is_status ? lists_status(lesson, topic.family, topic.status)
                           : lesson->taught_findings[topic.kind];
}

bool lesson_teaches(const Lesson *lesson, Topic topic) {
    if (!topic.is_status || topic.family == STATUS_CUBLAS)
        return lists(lesson, topic);
    return lists_status(lesson, STATUS_RUNTIME, topic.status) ||
           lists_status(lesson, STATUS_DRIVER, topic.status);
}

GArray *topics_taught(const Course *course) {
    g_autoptr(GArray) all = all_topics();
    GArray *taught = g_array_new(false, false, sizeof(Topic));
    for (guint i = 0; i < all->len; i++) {
        bool listed = false;
        for (guint j = 0; j < course->entries->len && !listed; j++) {
            const Lesson *lesson = course_entry_at(course, j)->lesson;
            listed = lesson && lists(lesson, g_array_index(all, Topic, i));
        }
        if (listed)
            g_array_append_val(taught, g_array_index(all, Topic, i));
    }
    return taught;
}

// Searching

static void index_topic(GString *index, Topic topic) {
    if (!topic_name(topic))
        return;
    g_string_append_printf(index, "%s\n%s\n", topic_name(topic), topic_words(topic));
    if (topic.is_status)
        g_string_append_printf(index, "#%d#\n", topic.status);
}

static void index_topics(GString *index, const Lesson *lesson) {
    for (guint i = 0; i < lesson->taught_statuses->len; i++) {
        Topic topic = {.is_status = true};
        status_parse(lesson->taught_statuses->pdata[i], &topic.family, &topic.status);
        index_topic(index, topic);
        if (topic.family != STATUS_CUBLAS) {
            topic.family = topic.family == STATUS_DRIVER ? STATUS_RUNTIME : STATUS_DRIVER;
            index_topic(index, topic);
        }
    }
    for (Topic topic = {0}; topic.kind < FINDING_KIND_COUNT; topic.kind++)
        if (lists(lesson, topic))
            index_topic(index, topic);
}

// The words that someone who has seen this symptom would search for.
static const char *words_for(const Expectation *symptom) {
    if (symptom->outcome == OUTCOME_BUILD_FAILED)
        return "build failed, compile error, compiler error";
    if (symptom->outcome == OUTCOME_SIGNALLED)
        return g_str_equal(signal_name(symptom->code), "SIGSEGV")
                   ? "crash, SIGSEGV, segfault, segmentation fault, core dumped"
                   : "crash, core dumped";
    if (symptom->outcome == OUTCOME_TIMED_OUT)
        return "hangs, timed out, freezes";
    return symptom->output >= OUTPUT_WRONG ? "wrong output, wrong results" : "";
}

static void index_step(GString *index, const Step *step) {
    g_string_append_printf(index, "%s\n%s\n", step->title, step->symptom);
    for (unsigned i = 0; i < step->expectation_count; i++) {
        const Expectation *symptom = &step->expectations[i];
        g_string_append_printf(index, "%s\n%s\n", words_for(symptom),
                               symptom->failing_api ? symptom->failing_api : "");
        for (GStrv text = symptom->build_errors; text && *text; text++)
            g_string_append_printf(index, "%s\n", *text);
    }
}

static char *folded(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *lower = g_utf8_casefold(valid, -1);
    GString *plain = g_string_new(lower);
    g_string_replace(plain, "ializ", "ialis", 0);
    return g_string_free(plain, false);
}

static char *index_of(const CourseEntry *entry) {
    g_autoptr(GString) index = g_string_new(NULL);
    g_string_append_printf(index, "%s\n%s\n", entry->id, entry->chapter);
    const Lesson *lesson = entry->lesson;
    if (lesson) {
        g_string_append_printf(index, "%s\n%s\n", lesson->title, lesson->summary);
        for (unsigned i = 0; i < lesson->step_count; i++)
            index_step(index, &lesson->steps[i]);
        index_topics(index, lesson);
    }
    return folded(index->str);
}

static bool entry_matches(const CourseEntry *entry, const char *query) {
    g_autofree char *index = index_of(entry);
    g_autofree char *wanted = folded(query);
    g_auto(GStrv) words = g_strsplit_set(wanted, " \t(),:\"", -1);
    for (GStrv word = words; *word; word++) {
        const bool number = **word && g_ascii_string_to_unsigned(*word, 10, 0, 999, NULL, NULL);
        g_autofree char *sought = number ? g_strconcat("#", *word, "#", NULL) : g_strdup(*word);
        if (!strstr(index, sought))
            return false;
    }
    return true;
}

GPtrArray *course_search(const Course *course, const char *query) {
    GPtrArray *found = g_ptr_array_new();
    for (guint i = 0; i < course->entries->len; i++)
        if (entry_matches(course_entry_at(course, i), query))
            g_ptr_array_add(found, course->entries->pdata[i]);
    return found;
}
