/* Reads the options that choose a driver, and how closely it must draw. */
#include "replay_options.h"

#include <glreel/shader_edits.h>

#include <malloc.h>
#include <string.h>

static void warn(void *user, const char *message) {
    (void)user;
    cli_message("%s", message);
}

bool replay_options_match_shaders(const cli_args *args, const char *const *traces, size_t count) {
    reel_shader_edits_desc desc = {cli_value(args, "--replace-shaders"), traces, count, warn};
    reel_error error;
    if (desc.folder && reel_shader_edits_check(&desc, &error) != REEL_OK) {
        cli_fail(&error);
        return false;
    }
    return true;
}

static bool read_back_end(const cli_args *args, reel_replayer_desc *desc) {
    const char *language = cli_value(args, "--shaders");
    desc->backend_library = cli_value(args, "--backend");
    desc->prefers_arb = language && strcmp(language, "arb") == 0;
    desc->approximates = cli_flag(args, "--approximate");
    if (language && !desc->prefers_arb && strcmp(language, "glsl") != 0) {
        cli_usage_error(args, "--shaders takes glsl or arb, not \"%s\"", language);
        return false;
    }
    if (desc->approximates && !desc->prefers_arb && !desc->backend_library) {
        cli_usage_error(args, "--approximate needs --shaders arb or --backend");
        return false;
    }
    return true;
}

bool replay_options_read(const cli_args *args, reel_replayer_desc *desc) {
    static const char *const precisions[] = {
        [REEL_PRECISION_RECORDED] = "recorded",
        [REEL_PRECISION_DECLARED] = "declared",
        [REEL_PRECISION_HIGH] = "highp",
    };
    *desc = (reel_replayer_desc){
        .egl_library = cli_value(args, "--egl"),
        .gles_library = cli_value(args, "--gles"),
        .device = cli_value(args, "--device"),
        .replace_shaders = cli_value(args, "--replace-shaders"),
    };
    const char *precision = cli_value(args, "--precision");
    for (size_t i = 0; i < COUNT_OF(precisions); i++) {
        if (!precision || strcmp(precision, precisions[i]) == 0) {
            desc->precision = (reel_precision)i;
            /* A command that takes any number of inputs has yet to find its traces among them. */
            size_t traces = args->command->max_inputs == CLI_ANY_NUMBER ? 0 : args->input_count;
            return read_back_end(args, desc) && replay_options_match_shaders(args, args->inputs, traces);
        }
    }
    cli_usage_error(args, "--precision takes recorded, declared or highp, not \"%s\"", precision);
    return false;
}

bool comparison_options_read(const cli_args *args, reel_suite_desc *desc) {
    reel_error error;
    desc->tolerance = cli_value(args, "--tolerance");
    if (reel_tolerance_parse(desc->tolerance, &(reel_tolerance){0}, &(bool){false}, &error) != REEL_OK) {
        cli_usage_error(args, "%s", error.message);
        return false;
    }
    return replay_options_read(args, &desc->replayer);
}

void replay_tune_allocator(void) {
#ifdef M_TRIM_THRESHOLD
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
#endif
}
