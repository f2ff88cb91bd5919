#include "course/judge/case_results.h"

Transcript *transcript_new(const Lesson *lesson, const char *source) {
    Transcript *transcript = g_atomic_rc_box_new0(Transcript);
    transcript->source = g_strdup(source);
    transcript->cases = g_new0(CaseRuns, lesson->case_count);
    transcript->case_count = lesson->case_count;
    return transcript;
}

Transcript *transcript_ref(const Transcript *transcript) {
    return g_atomic_rc_box_acquire((Transcript *)transcript);
}

static void transcript_clear(void *data) {
    Transcript *transcript = data;
    for (unsigned i = 0; i < transcript->case_count; i++) {
        g_clear_pointer(&transcript->cases[i].run, run_result_unref);
        g_clear_pointer(&transcript->cases[i].simulated, run_result_unref);
    }
    g_clear_pointer(&transcript->perturbed, run_result_unref);
    g_free(transcript->cases);
    g_free(transcript->source);
}

void transcript_unref(Transcript *transcript) {
    g_atomic_rc_box_release_full(transcript, transcript_clear);
}
