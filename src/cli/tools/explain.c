// cudalab explain: what a status or a kind of finding means, and which lessons teach it.
#include "run/result/explain.h"

#include "cli/core/console.h"
#include "cli/core/context.h"
#include "course/lesson/topic.h"

static const char *family_name(StatusFamily family) {
    static const char *const names[] = {
        [STATUS_RUNTIME] = "runtime", [STATUS_DRIVER] = "driver", [STATUS_CUBLAS] = "cublas"};
    return names[family];
}

// Returns an array of Lesson.
static GPtrArray *lessons_on(const Course *course, Topic topic) {
    GPtrArray *lessons = g_ptr_array_new();
    for (guint i = 0; i < course->entries->len; i++) {
        Lesson *lesson = course_entry_at(course, i)->lesson;
        if (lesson && lesson_teaches(lesson, topic))
            g_ptr_array_add(lessons, lesson);
    }
    return lessons;
}

static json_t *status_to_json(Topic topic) {
    const StatusAdvice advice = status_advice(topic.family, topic.status);
    return json_pack("{s:s, s:s, s:s, s:i, s:s, s:s, s:s}", "type", "status", "name",
                     topic_name(topic), "api", family_name(topic.family), "number", topic.status,
                     "message", status_string(topic.family, topic.status), "meaning",
                     advice.meaning, "causes", advice.causes);
}

static json_t *kind_to_json(Topic topic) {
    return json_pack("{s:s, s:s, s:s, s:s, s:s}", "type", "finding", "name", topic_name(topic),
                     "title", finding_kind_title(topic.kind), "meaning",
                     finding_kind_meaning(topic.kind), "repair", finding_kind_repair(topic.kind));
}

static void print_json(const Course *course, const GArray *topics) {
    json_t *objects = json_array();
    for (guint i = 0; i < topics->len; i++) {
        const Topic topic = g_array_index(topics, Topic, i);
        g_autoptr(GPtrArray) lessons = lessons_on(course, topic);
        json_t *ids = json_array();
        for (guint j = 0; j < lessons->len; j++)
            json_array_append_new(ids, json_string(((const Lesson *)lessons->pdata[j])->id));
        json_t *object = topic.is_status ? status_to_json(topic) : kind_to_json(topic);
        json_object_set_new(object, "lessons", ids);
        json_array_append_new(objects, object);
    }
    console_print_json(json_pack("{s:i, s:o}", "format", 1, "topics", objects));
}

static void show_labelled(Page *page, const char *label, const char *text) {
    g_autoptr(Line) line = line_of(FG_ACCENT, label);
    line_add_prose(line, FG_PLAIN, text);
    page_wrap_hanging(page, NULL, line, 2);
}

static void show_name(Page *page, Topic topic) {
    static const char *const sources[] = {[STATUS_RUNTIME] = "the CUDA runtime",
                                          [STATUS_DRIVER] = "the driver API",
                                          [STATUS_CUBLAS] = "cuBLAS"};
    g_autoptr(Line) line = line_of(FG_HEADING, topic_name(topic));
    if (topic.is_status)
        line_addf(line, FG_PLAIN, ", status %d of %s", topic.status, sources[topic.family]);
    else
        line_add(line, FG_PLAIN, ", a kind of finding");
    page_wrap(page, NULL, line);
}

static void show_meaning(Page *page, const Course *course, Topic topic) {
    if (topic.is_status) {
        const StatusAdvice advice = status_advice(topic.family, topic.status);
        g_autofree char *meaning = g_strconcat(advice.meaning, ".", NULL);
        show_labelled(page, "Message: ", status_string(topic.family, topic.status));
        show_labelled(page, "Meaning: ", meaning);
        show_labelled(page, "Usual causes: ", advice.causes);
    } else {
        g_autofree char *meaning = g_strconcat(finding_kind_title(topic.kind), ". ",
                                               finding_kind_meaning(topic.kind), NULL);
        show_labelled(page, "Meaning: ", meaning);
        show_labelled(page, "Usual repair: ", finding_kind_repair(topic.kind));
    }

    g_autoptr(GPtrArray) lessons = lessons_on(course, topic);
    page_say(page, lessons->len > 0 ? FG_ACCENT : FG_FAINT,
             lessons->len > 0 ? "Taught by:" : "No lesson teaches it.");
    for (guint i = 0; i < lessons->len; i++) {
        const Lesson *lesson = lessons->pdata[i];
        g_autoptr(Line) id = line_new();
        line_addf(id, FG_STRONG, "  %s  ", lesson->id);
        page_say_under(page, id, FG_PLAIN, lesson->title);
    }
}

// The runtime's and the driver's status of one number are told together.
static void show_topics(Page *page, const Course *course, const GArray *topics) {
    const Topic *all = (const Topic *)topics->data;
    for (guint i = 0; i < topics->len; i++) {
        const Topic topic = all[i];
        page_gap(page);
        show_name(page, topic);
        if (topic.is_status && topic.family == STATUS_RUNTIME && i + 1 < topics->len &&
            all[i + 1].family == STATUS_DRIVER && all[i + 1].status == topic.status)
            show_name(page, all[++i]);
        show_meaning(page, course, topic);
    }
}

static void show_index(Page *page, const GArray *topics) {
    page_say(page, FG_PLAIN,
             "`cudalab explain NAME` explains any status or kind of finding. The "
             "course teaches these:");
    for (guint i = 0; i < topics->len; i++) {
        const Topic topic = g_array_index(topics, Topic, i);
        Line *line = page_add(page);
        line_addf(line, FG_ACCENT, "  %s", topic_name(topic));
        if (topic.is_status)
            line_addf(line, FG_FAINT, " (%d)", topic.status);
        else
            line_addf(line, FG_FAINT, " (%s)", finding_kind_title(topic.kind));
    }
}

static ExitStatus perform_explain(const Arguments *arguments, GError **error) {
    g_autoptr(CommandContext) context = context_open(arguments, WORKSPACE_OPTIONAL, error);
    if (!context)
        return EXIT_TROUBLE;
    g_autofree char *name = arguments_phrase(arguments);
    g_autoptr(GArray) topics = *name ? topics_named(name, error) : topics_taught(context->course);
    if (!topics)
        return EXIT_TROUBLE;

    g_autoptr(Page) page = console_page();
    if (option_in(arguments->given, OPTION_JSON))
        print_json(context->course, topics);
    else if (*name)
        show_topics(page, context->course, topics);
    else
        show_index(page, topics);
    console_print(page);
    return EXIT_OK;
}

const Command EXPLAIN_COMMAND = {
    .name = "explain",
    .operands = "[NAME|NUMBER]",
    .summary = "Explain a status code or a kind of finding",
    .description =
        "Says what a status of the runtime, the driver or cuBLAS means, or a kind of finding, and "
        "names the lessons that teach it. Give its name, its number, or the message that "
        "`cudaGetErrorString` printed. With none, it lists those that the course teaches.",
    .options = WITH_CONTEXT_OPTIONS | WITH(JSON),
    .most_words = ANY_NUMBER,
    .perform = perform_explain,
};
