#include "grade/sandbox/allowed_flags.h"

#include <string.h>

#include "run/build/source.h"

// Each is a pattern for a whole flag, with "=" before any value. A long name may have one dash or
// two.
static const char *const ALLOWED[] = {
    "-(O[0-3]|g|G|w|lineinfo|m64)",
    "--?std=c\\+\\+\\d\\d",
    "--?(arch|gpu-architecture)=((sm|compute)_\\d+[af]?|native)",
    "--?(gencode|generate-code)=arch=compute_\\d+[af]?,code=(sm|compute)_\\d+[af]?",
    "--?(rdc|relocatable-device-code|fmad|ftz|prec-div|prec-sqrt)=(true|false)",
    "--?(use_fast_math|extended-lambda|expt-extended-lambda|expt-relaxed-constexpr)",
    "--?default-stream=(legacy|null|per-thread)",
    "--?maxrregcount=\\d+",
    "-Wno-deprecated-gpu-targets",
    "-[DU]=?[A-Za-z_]\\w*(=[\\w.+-]*)?",
    "-l=?(m|pthread|cuda|cudart|cudadevrt|cublas|cublasLt|curand|cufft|cusparse|cusolver|nvrtc)",
    "-Xcompiler=-(Wall|Wextra|O[0-3]|fopenmp|pthread)",
    "-Xptxas=-(v|O[0-3])",
};

GStrv flags_asked_for(const char *name, const char *source, GError **error) {
    g_autoptr(GBytes) contents = g_bytes_new_static(source, strlen(source));
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    const SourceFile text = {(char *)name, contents, .on_disk = false};
    return source_add_flags(&text, flags, error) ? g_strv_builder_end(flags) : NULL;
}

// With G_REGEX_MATCH_PARTIAL, it is enough that an allowed flag starts with `flag`.
static bool is_allowed(const char *flag, GRegexMatchFlags how) {
    for (size_t i = 0; i < G_N_ELEMENTS(ALLOWED); i++) {
        g_autofree char *whole = g_strconcat("\\A(", ALLOWED[i], ")\\z", NULL);
        g_autoptr(GRegex) pattern = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(pattern, flag, how, &match) || g_match_info_is_partial_match(match))
            return true;
    }
    return false;
}

// Whether some value in the next word would make it an allowed flag, as "-Wall" does "-Xcompiler".
static bool takes_allowed_value(const char *flag) {
    g_autofree char *start = g_strconcat(flag, "=", NULL);
    return !strchr(flag, '=') && is_allowed(start, G_REGEX_MATCH_PARTIAL);
}

char *flags_first_refused(GStrv flags, GStrv own) {
    for (GStrv flag = flags; *flag; flag++) {
        if (is_allowed(*flag, 0))
            continue;
        const bool has_value = flag[1] && takes_allowed_value(*flag);
        g_autofree char *with_value = g_strconcat(flag[0], "=", flag[1], NULL);
        if (has_value && is_allowed(with_value, 0))
            flag++;
        else if (!g_strv_contains((const char *const *)own, *flag))
            return g_strjoin(" ", flag[0], has_value ? flag[1] : NULL, NULL);
    }
    return NULL;
}
