/* Reads the options about shader files, and adds each input to an inventory. */
#include "shaders/inputs.h"

#include <stdlib.h>
#include <string.h>

static void report_problem(void *user, const reel_error *problem) {
    int *exit_status = user;
    int status = cli_fail(problem);
    *exit_status = *exit_status == EXIT_BAD_INPUT ? EXIT_BAD_INPUT : status;
}

static bool read_stage(reel_inventory_options *options, const cli_args *args, const char *name) {
    if (!name) {
        return true;
    }
    bool is_vertex = strcmp(name, "vertex") == 0 || strcmp(name, "vert") == 0;
    options->stage = is_vertex ? REEL_VERTEX : REEL_FRAGMENT;
    options->has_stage = is_vertex || strcmp(name, "fragment") == 0 || strcmp(name, "frag") == 0;
    if (!options->has_stage) {
        cli_usage_error(args, "--stage takes vertex or fragment, not \"%s\"", name);
    }
    return options->has_stage;
}

static bool read_disabled_extensions(reel_inventory_options *options, const cli_args *args) {
    size_t cursor = 0;
    for (const char *name; (name = cli_next_value(args, "--without", &cursor));) {
        uint32_t extensions = reel_glsl_find_extension(name);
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

/* Every value of an option, and then NULL. The caller frees the list. NULL when out of memory. */
static const char **list_values(const cli_args *args, const char *name) {
    const char **values = calloc(args->given_count + 1, sizeof *values);
    size_t cursor = 0;
    for (size_t count = 0; values && (values[count] = cli_next_value(args, name, &cursor));) {
        count++;
    }
    return values;
}

static int add_inputs(reel_inventory *inventory, reel_inventory_options options, const cli_args *args) {
    reel_error problem = {REEL_ERROR_MEMORY, "out of memory"};
    if (!options.include_folders || !options.defines || !options.preludes ||
        reel_inventory_check_options(inventory, &options, &problem) != REEL_OK) {
        return problem.status == REEL_ERROR_ARGUMENT ? cli_usage_error(args, "%s", problem.message)
                                                     : cli_fail(&problem);
    }
    int exit_status = EXIT_OK;
    options.warn = report_problem;
    options.user = &exit_status;
    for (size_t i = 0; i < args->input_count; i++) {
        cli_progress("Reading %s", args->inputs[i]);
        problem.status = reel_inventory_add(inventory, args->inputs[i], &options, &problem);
        if (problem.status != REEL_OK) {
            report_problem(&exit_status, &problem);
        }
    }
    cli_progress_clear();
    return exit_status;
}

reel_inventory *shaders_gather(const cli_args *args, const char *stage, int *exit_status) {
    reel_inventory_options options = {0};
    *exit_status = EXIT_BAD_INPUT;
    if (!read_stage(&options, args, stage) || !read_disabled_extensions(&options, args)) {
        return NULL;
    }
    reel_inventory *inventory;
    reel_error problem;
    if (reel_inventory_create(&inventory, &problem) != REEL_OK) {
        cli_fail(&problem);
        return NULL;
    }
    const char **folders = list_values(args, "--include-dir");
    const char **defines = list_values(args, "--define");
    const char **preludes = list_values(args, "--prelude");
    options.include_folders = folders;
    options.defines = defines;
    options.preludes = preludes;
    *exit_status = add_inputs(inventory, options, args);
    free(folders);
    free(defines);
    free(preludes);
    if (*exit_status == EXIT_BAD_INPUT && inventory->shader_count == 0) {
        reel_inventory_destroy(inventory);
        return NULL;
    }
    return inventory;
}
