#include "run/result/profile.h"

#include "base/json_fields.h"

enum { MOST_KERNELS = 10000, MOST_LINES = 200000 };

static void kernel_counts_free(void *data) {
    KernelCounts *kernel = data;
    g_array_unref(kernel->lines);
    g_free(kernel);
}

Profile *profile_new(void) {
    Profile *profile = g_new0(Profile, 1);
    profile->kernels = g_ptr_array_new_with_free_func(kernel_counts_free);
    return profile;
}

void profile_free(Profile *profile) {
    g_ptr_array_unref(profile->kernels);
    g_free(profile);
}

// The wire

static uint64_t count_at(const json_t *event, const char *key) {
    const json_int_t count = integer_in(event, key);
    return (uint64_t)MAX(count, 0);
}

static uint64_t traffic_at(const json_t *event, TrafficKind kind, const char *field) {
    g_autofree char *key = g_strconcat(traffic_kind_name(kind), ".", field, NULL);
    return count_at(event, key);
}

// What comes past the limits still counts in the totals.
void profile_read_kernel(Profile *profile, const char *name, const json_t *event) {
    if (profile->kernels->len > MOST_KERNELS)
        return;
    KernelCounts *kernel = g_new(KernelCounts, 1);
    *kernel = (KernelCounts){
        .name = profile->kernels->len < MOST_KERNELS ? name : "(all other kernels)",
        .launches = count_at(event, "launches"),
        .lines = g_array_new(false, false, sizeof(LineCounts)),
    };
    g_ptr_array_add(profile->kernels, kernel);
}

void profile_read_line(Profile *profile, Place place, const json_t *event) {
    if (profile->kernels->len == 0)
        return;
    LineCounts line = {place,
                       {.instructions = count_at(event, "instructions"),
                        .active_lanes = count_at(event, "active_lanes")}};
    for (TrafficKind kind = 0; kind < TRAFFIC_KINDS; kind++) {
#define READ(field) line.counts.traffic[kind].field = traffic_at(event, kind, #field);
        TRAFFIC_FIELDS(READ)
#undef READ
    }
    KernelCounts *kernel = profile->kernels->pdata[profile->kernels->len - 1];
    counts_add(&kernel->total, &line.counts);
    counts_add(&profile->total, &line.counts);
    if (profile->line_count++ < MOST_LINES)
        g_array_append_val(kernel->lines, line);
}

// JSON

static json_t *count_to_json(uint64_t count) {
    return json_integer((json_int_t)MIN(count, INT64_MAX));
}

static json_t *traffic_to_json(const Traffic *traffic) {
    json_t *object = json_object();
#define WRITE(field) json_object_set_new(object, #field, count_to_json(traffic->field));
    TRAFFIC_FIELDS(WRITE)
#undef WRITE
    return object;
}

json_t *counts_to_json(const Counts *counts) {
    json_t *object = json_pack("{s:o, s:o}", "instructions", count_to_json(counts->instructions),
                               "active_lanes", count_to_json(counts->active_lanes));
    const Traffic all = counts_traffic(counts);
    json_object_update_new(object, traffic_to_json(&all));
    for (TrafficKind kind = 0; kind < TRAFFIC_KINDS; kind++)
        json_object_set_new(object, traffic_kind_name(kind),
                            traffic_to_json(&counts->traffic[kind]));
    return object;
}

static json_t *kernel_to_json(const KernelCounts *kernel) {
    json_t *lines = json_array();
    for (guint i = 0; i < kernel->lines->len; i++) {
        const LineCounts *line = &g_array_index(kernel->lines, LineCounts, i);
        json_t *object = json_pack("{s:s?, s:o}", "file", line->place.file, "line",
                                   count_to_json(line->place.line));
        json_object_update_new(object, counts_to_json(&line->counts));
        json_array_append_new(lines, object);
    }
    json_t *object =
        json_pack("{s:s, s:o}", "name", kernel->name, "launches", count_to_json(kernel->launches));
    json_object_update_new(object, counts_to_json(&kernel->total));
    json_object_set_new(object, "lines", lines);
    return object;
}

json_t *profile_to_json(const Profile *profile) {
    json_t *kernels = json_array();
    for (guint i = 0; i < profile->kernels->len; i++)
        json_array_append_new(kernels, kernel_to_json(profile->kernels->pdata[i]));
    json_t *object = counts_to_json(&profile->total);
    json_object_set_new(object, "kernels", kernels);
    return object;
}
