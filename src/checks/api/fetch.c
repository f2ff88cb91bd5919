// Finds fetches that do not fit their texture: in its kind of memory, its shape or its type.
#include "checks/report/check.h"
#include "sim/units/texture.h"

static const struct {
    const char *action;
    const char *repair; // NULL if it is to use the function that fits
} MISFITS[] = {
    [MISFIT_HANDLE] = {"uses a texture or surface object that was destroyed or never made",
                       "Check the status of the call that creates the object, pass the object by "
                       "value, and destroy it only after the kernels that use it have finished."},
    [MISFIT_NEEDS_INDEX] = {"samples a texture over linear memory, which only tex1Dfetch can read",
                            "Use tex1Dfetch, with an integer index. tex1D and filtering need a "
                            "CUDA array, from cudaMallocArray; tex2D needs one, or "
                            "cudaResourceTypePitch2D."},
    [MISFIT_NEEDS_SAMPLE] = {"uses tex1Dfetch, which is for linear memory, on a texture over a "
                             "CUDA array or pitched memory"},
    [MISFIT_SHAPE] = {"samples a texture with a function that is for another shape of texture"},
    [MISFIT_GIVES_INTEGERS] = {"asks for floats from a texture that gives integers",
                               "Fetch the texel's own type, or create the texture with "
                               "cudaReadModeNormalizedFloat."},
    [MISFIT_GIVES_FLOATS] = {"asks for integers from a texture that gives floats",
                             "Fetch floats, which is what halves and cudaReadModeNormalizedFloat "
                             "give. Integers need cudaReadModeElementType."},
    [MISFIT_REINTERPRETS] = {"fetches integers as floats or floats as integers, and gets their "
                             "bits, not their values",
                             "Give the fetch and cudaCreateChannelDesc the same type."},
};

static const char *function_for(const Texels *texels) {
    if (texels->is_cube)
        return texels->size[2] > CUBE_FACES ? "texCubemapLayered" : "texCubemap";
    if (texels->is_volume)
        return "tex3D";
    if (texels->is_layered)
        return texels->size[1] > 1 ? "tex2DLayered" : "tex1DLayered";
    return texels->size[1] > 1 ? "tex2D" : "tex1D";
}

static void on_device_error(Listener *self, const DeviceError *error) {
    if (error->kind != DEVICE_ERROR_TEXTURE)
        return;
    CheckFinding finding = finding_for_device_error(FINDING_BAD_FETCH, error);
    finding.severity = error->misfit == MISFIT_REINTERPRETS ? SEVERITY_WARNING : SEVERITY_ERROR;
    finding.count = lanes_count(error->lanes);
    if (findings_repeat(findings_of(self), &finding))
        return;
    const char *advice = MISFITS[error->misfit].repair;
    g_autofree char *repair =
        advice ? g_strdup(advice)
               : g_strdup_printf("Use %s, which fits this texture.",
                                 function_for(&texture_find(error->address)->texels));
    finding.repair = repair;
    g_autofree char *thread = describe_thread(error->warp, error->lane);
    findings_report(findings_of(self), &finding, "%s %s", thread, MISFITS[error->misfit].action);
}

DEFINE_CHECK(fetch) {
    return check_new((Listener){.device_error = on_device_error});
}
