#include "shaders/input/input.h"

#include "base/file.h"
#include "spector/capture.h"

#include <glreel/trace.h>
#include <sys/stat.h>

enum {
    SMALL_FILE_SIZE = 256 * 1024
};

glsl_limits shader_input_limits(int (*read_limit)(const void *parameters, const char *name),
                                const void *parameters) {
    return (glsl_limits){
        .max_vertex_attribs = read_limit(parameters, "MAX_VERTEX_ATTRIBS"),
        .max_vertex_uniform_vectors = read_limit(parameters, "MAX_VERTEX_UNIFORM_VECTORS"),
        .max_fragment_uniform_vectors = read_limit(parameters, "MAX_FRAGMENT_UNIFORM_VECTORS"),
        .max_varying_vectors = read_limit(parameters, "MAX_VARYING_VECTORS"),
        .max_vertex_texture_image_units = read_limit(parameters, "MAX_VERTEX_TEXTURE_IMAGE_UNITS"),
        .max_texture_image_units = read_limit(parameters, "MAX_TEXTURE_IMAGE_UNITS"),
        .max_combined_texture_image_units = read_limit(parameters, "MAX_COMBINED_TEXTURE_IMAGE_UNITS"),
        .max_draw_buffers = read_limit(parameters, "MAX_DRAW_BUFFERS_WEBGL"),
    };
}

/* The one place that tells the kinds of file apart. `contents` is the file if it is small, else empty. */
static reel_status add_by_content(shader_collection *collection, const char *path, bytes *contents,
                                  bool is_regular, bool in_folder, const shader_input_options *options,
                                  reel_error *error) {
    /* No recording begins as most shaders do. Those need not be opened again for each probe. */
    char first = contents->size ? contents->data[0] : '\0';
    if (first == '#' || first == '/' || (first >= 'a' && first <= 'z')) {
        return shader_collection_add_file(collection, path, contents, in_folder, options, error);
    }
    /* A pipe can be read only once, so it is never probed. */
    if (is_regular && reel_is_trace(path)) {
        return shader_collection_add_trace(collection, path, error);
    }
    spector_likeness likeness = spector_capture_sniff(path);
    if (likeness != SPECTOR_NO_JSON_OBJECT) {
        /* A folder may hold all kinds of JSON, and not all of it strict. */
        reel_status status = shader_collection_add_capture(collection, path, error);
        bool is_other_json = status == REEL_ERROR_ARGUMENT ||
                             (status == REEL_ERROR_FORMAT && likeness != SPECTOR_LIKE_A_CAPTURE);
        collection->skipped_files += in_folder && is_other_json;
        return in_folder && is_other_json ? REEL_OK : status;
    }
    return shader_collection_add_file(collection, path, contents, in_folder, options, error);
}

/* All zeros for a file that cannot be reached, so that reading it names the cause. */
static struct stat look_at(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 ? info : (struct stat){0};
}

static reel_status add_path(shader_collection *collection, const char *path, struct stat info, bool in_folder,
                            const shader_input_options *options, reel_error *error) {
    collection->read_files++;
    bool is_regular = S_ISREG(info.st_mode);
    bytes contents = {0};
    reel_status status = REEL_OK;
    if (is_regular && info.st_size <= SMALL_FILE_SIZE) {
        status = file_read_sized(path, (size_t)info.st_size, GLSL_MAX_SOURCE_SIZE, &contents, error);
    }
    if (status == REEL_OK) {
        status = add_by_content(collection, path, &contents, is_regular, in_folder, options, error);
    }
    bytes_free(&contents);
    return status;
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
        problem.status =
            add_path(collection, files.paths[i], look_at(files.paths[i]), true, options, &problem);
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
    struct stat info = look_at(path);
    return S_ISDIR(info.st_mode) ? add_folder(collection, path, options, error)
                                 : add_path(collection, path, info, false, options, error);
}
