#include "cli/instructor/proving.h"

#include "cli/core/console.h"
#include "cli/core/context.h"
#include "cli/core/wait.h"
#include "cli/instructor/proof_text.h"

const char *instructors_course(const Arguments *arguments) {
    if (arguments->course)
        return arguments->course;
    return is_course(".") ? "." : NULL;
}

typedef struct {
    Wait *wait;
    const Arguments *arguments;
} Audience;

static void on_ran(unsigned done, unsigned total, void *data) {
    const Audience *audience = data;
    wait_say(audience->wait, "Verifying: %u of %u programs have run.", done, total);
}

static void print_proof(const Proof *proof, void *data) {
    const Audience *audience = data;
    wait_hush(audience->wait);
    if (!option_in(audience->arguments->given, OPTION_JSON)) {
        Arguments again = *audience->arguments;
        again.course = instructors_course(&again);
        g_autofree char *options = options_to_repeat(&again);
        g_autoptr(Page) page = console_page();
        show_proof(page, proof, options);
        console_print(page);
    }
    if (proof->entry->problem)
        console_complain(proof->entry->problem->message);
}

static void print_failed_proof(const Proof *proof, void *data) {
    const Audience *audience = data;
    if (tally_passed(proof_tally(proof)))
        return;
    wait_hush(audience->wait);
    g_autoptr(Page) page = console_page();
    show_proof(page, proof, NULL);
    console_print_aside(page);
}

static Verification *prove(const GPtrArray *entries, const Arguments *arguments, Backend backend,
                           void (*proved)(const Proof *proof, void *data), GError **error) {
    g_autoptr(Wait) wait = wait_begin();
    Audience audience = {wait, arguments};
    RunOptions options = arguments->run;
    options.backend = backend;
    return verify_lessons(entries, &options, arguments->jobs, wait_cancellable(wait),
                          &(VerificationListener){on_ran, proved, &audience}, error);
}

Verification *prove_aloud(const GPtrArray *entries, const Arguments *arguments, GError **error) {
    return prove(entries, arguments, arguments->run.backend, print_proof, error);
}

ExitStatus prove_before_writing(const GPtrArray *entries, const Arguments *arguments,
                                GPtrArray *warnings, GError **error) {
    g_autoptr(Verification) verification =
        prove(entries, arguments, BACKEND_SIM, print_failed_proof, error);
    if (!verification)
        return EXIT_TROUBLE;
    for (guint i = 0; i < verification->proofs->len; i++) {
        const Proof *proof = verification->proofs->pdata[i];
        for (guint j = 0; j < proof->warnings->len; j++)
            g_ptr_array_add(warnings,
                            g_strjoin(": ", proof->entry->id, proof->warnings->pdata[j], NULL));
    }
    if (tally_passed(verification_tally(verification)))
        return EXIT_WELL;
    console_complain("Nothing was written. Mend that, and type the command again.");
    return EXIT_FAILED;
}

Examination *examine_step(const Lesson *lesson, unsigned step, const RunOptions *options,
                          GError **error) {
    g_autofree char *source = lesson_source(lesson, step, error);
    if (!source)
        return NULL;
    g_autoptr(Wait) wait = wait_begin();
    wait_say(wait, "Running the lesson's programs...");
    const Attempt attempt = {source, lesson->files};
    examination_async(&(Candidate){lesson, &attempt, .options = options}, wait_cancellable(wait),
                      NULL, wait_done, wait);
    return examination_finish(wait_for_result(wait), error);
}
