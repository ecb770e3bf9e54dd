#include "shaders/inputs.h"

#include <string.h>

static void report_problem(void *user, const reel_error *problem) {
    int *exit_status = user;
    int status = cli_fail(problem);
    *exit_status = *exit_status == EXIT_BAD_INPUT ? EXIT_BAD_INPUT : status;
}

static bool read_stage(shader_input_options *options, const cli_args *args, const char *name) {
    if (!name) {
        return true;
    }
    bool is_vertex = strcmp(name, "vertex") == 0 || strcmp(name, "vert") == 0;
    options->stage = is_vertex ? GLSL_VERTEX : GLSL_FRAGMENT;
    options->has_stage = is_vertex || strcmp(name, "fragment") == 0 || strcmp(name, "frag") == 0;
    if (!options->has_stage) {
        cli_usage_error(args, "--stage takes vertex or fragment, not \"%s\"", name);
    }
    return options->has_stage;
}

/* By the name that a page or a shader uses. */
static uint32_t find_extension(const char *name) {
    for (uint32_t bit = 1; bit & GLSL_ALL_EXTENSIONS; bit <<= 1) {
        const char *known = glsl_extension_name((glsl_extension)bit);
        if (strcmp(name, known) == 0 || strcmp(name, known + strlen("GL_")) == 0) {
            return bit;
        }
    }
    return strcmp(name, "all") == 0 ? GLSL_ALL_EXTENSIONS : glsl_extension_from_webgl_name(name);
}

static bool read_disabled_extensions(shader_input_options *options, const cli_args *args) {
    size_t cursor = 0;
    for (const char *name; (name = cli_next_value(args, "--without", &cursor));) {
        uint32_t extensions = find_extension(name);
        if (!extensions) {
            cli_usage_error(
                args, "--without takes all, or a shader extension like EXT_shader_texture_lod, not \"%s\"",
                name);
            return false;
        }
        options->disabled_extensions |= extensions;
    }
    return true;
}

int shaders_gather_inputs(shader_collection *collection, const cli_args *args, const char *stage) {
    int exit_status = EXIT_OK;
    shader_input_options options = {.warn = report_problem, .user = &exit_status};
    if (!read_stage(&options, args, stage) || !read_disabled_extensions(&options, args)) {
        return EXIT_BAD_INPUT;
    }
    for (size_t i = 0; i < args->input_count; i++) {
        const char *path = args->inputs[i];
        size_t used_before = collection->read_files - collection->skipped_files;
        reel_error problem;
        cli_progress("Reading %s", path);
        problem.status = shader_collection_add_input(collection, path, &options, &problem);
        if (problem.status == REEL_OK && collection->read_files - collection->skipped_files == used_before) {
            error_set(&problem, REEL_ERROR_FORMAT, "%s: holds no shader file and no recording", path);
        }
        if (problem.status != REEL_OK) {
            report_problem(&exit_status, &problem);
        }
    }
    cli_progress_clear();
    return exit_status;
}
