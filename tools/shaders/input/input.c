#include "shaders/input/input.h"

#include "base/file.h"

#include <glreel/trace.h>
#include <sys/stat.h>

/* The one place that tells the kinds of file apart. */
static reel_status add_by_content(shader_collection *collection, const char *path, bool in_folder,
                                  const shader_input_options *options, reel_error *error) {
    collection->read_files++;
    /* A pipe can be read only once, so it is never probed. */
    struct stat info;
    bool can_probe = stat(path, &info) == 0 && S_ISREG(info.st_mode);
    if (can_probe && reel_is_trace(path)) {
        return shader_collection_add_trace(collection, path, error);
    }
    return shader_collection_add_file(collection, path, in_folder, options, error);
}

static int gravity(reel_status status) {
    return (status != REEL_OK) + (status != REEL_OK && status != REEL_ERROR_INCOMPLETE);
}

static reel_status add_folder(shader_collection *collection, const char *path,
                              const shader_input_options *options, reel_error *error) {
    path_list files = {0};
    reel_error gravest = {0};
    gravest.status = folder_list(path, &files, &gravest);
    for (size_t i = 0; i < files.count; i++) {
        reel_error problem;
        problem.status = add_by_content(collection, files.paths[i], true, options, &problem);
        if (gravity(problem.status) > gravity(gravest.status)) {
            reel_error lesser = gravest;
            gravest = problem;
            problem = lesser;
        }
        if (problem.status != REEL_OK && options->warn) {
            options->warn(options->user, &problem);
        }
    }
    path_list_free(&files);
    if (error && gravest.status != REEL_OK) {
        *error = gravest;
    }
    return gravest.status;
}

reel_status shader_collection_add_input(shader_collection *collection, const char *path,
                                        const shader_input_options *options, reel_error *error) {
    static const shader_input_options defaults = {0};
    options = options ? options : &defaults;
    return path_is_folder(path) ? add_folder(collection, path, options, error)
                                : add_by_content(collection, path, false, options, error);
}
