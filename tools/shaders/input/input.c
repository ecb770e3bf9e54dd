/* Tells what kind of input a path is, and walks folders. */
#include "shaders/input/input.h"

#include "base/file.h"
#include "shaders/input/words.h"
#include "spector/capture.h"

#include <fcntl.h>
#include <glreel/trace.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SMALL_FILE_SIZE = 256 * 1024
};

/* The one place that tells the kinds of file apart. `contents` is as look_at left it. */
static reel_status add_by_content(reel_inventory *inventory, const char *path, bytes *contents,
                                  bool is_regular, bool in_folder, const reel_inventory_options *options,
                                  reel_error *error) {
    /* No recording begins as most shaders do. Those need not be opened again for each probe. */
    const char *text = bytes_text(contents);
    char first = text[strspn(text, SPACES)];
    if (first == '#' || first == '/' || (first >= 'a' && first <= 'z')) {
        return inventory_add_file(inventory, path, contents, in_folder, options, error);
    }
    /* A pipe can be read only once, so it is never probed. */
    if (is_regular && reel_is_trace(path)) {
        return inventory_add_trace(inventory, path, error);
    }
    spector_likeness likeness = spector_capture_sniff(path);
    if (likeness != SPECTOR_NO_JSON_OBJECT) {
        /* A folder may hold all kinds of JSON, and not all of it strict. */
        reel_status status = inventory_add_capture(inventory, path, error);
        bool is_other_json = status == REEL_ERROR_ARGUMENT ||
                             (status == REEL_ERROR_FORMAT && likeness != SPECTOR_LIKE_A_CAPTURE);
        return in_folder && is_other_json ? inventory_pass_over(inventory, path, REEL_SKIP_NOT_GLSL, error)
                                          : status;
    }
    return inventory_add_file(inventory, path, contents, in_folder, options, error);
}

static bool is_small_file(const struct stat *info) {
    return S_ISREG(info->st_mode) && info->st_size <= SMALL_FILE_SIZE;
}

/*
 * Finds out what a path is, and reads it if it is a small file or a pipe, which could not be opened twice.
 * Opening comes first, so that the system looks the path up only once.
 */
static reel_status look_at(const char *path, struct stat *info, bytes *contents, reel_error *error) {
    *info = (struct stat){0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        /* Whatever needs the contents tries again, and names the cause. */
        bool is_needed = stat(path, info) == 0 && is_small_file(info);
        return is_needed ? file_read(path, GLSL_MAX_SOURCE_SIZE, contents, error) : REEL_OK;
    }
    reel_status status = REEL_OK;
    if (fstat(descriptor, info) == 0 && (is_small_file(info) || S_ISFIFO(info->st_mode))) {
        size_t expected = S_ISREG(info->st_mode) ? (size_t)info->st_size : 0;
        status = file_read_open(descriptor, path, expected, GLSL_MAX_SOURCE_SIZE, contents, error);
    }
    close(descriptor);
    return status;
}

static reel_status add_folder(reel_inventory *inventory, const char *path,
                              const reel_inventory_options *options, reel_error *error);

static reel_status add_path(reel_inventory *inventory, const char *path, bool in_folder,
                            const reel_inventory_options *options, reel_error *error) {
    struct stat info;
    bytes contents = {0};
    reel_status status = look_at(path, &info, &contents, error);
    if (S_ISDIR(info.st_mode) && !in_folder) {
        return add_folder(inventory, path, options, error);
    }
    inventory->read_files++;
    if (status == REEL_OK) {
        status = add_by_content(inventory, path, &contents, S_ISREG(info.st_mode), in_folder, options, error);
    }
    bytes_free(&contents);
    return status;
}

static int gravity(reel_status status) {
    return (status != REEL_OK) + (status != REEL_OK && status != REEL_ERROR_INCOMPLETE);
}

static reel_status add_folder(reel_inventory *inventory, const char *path,
                              const reel_inventory_options *options, reel_error *error) {
    path_list files = {0};
    reel_error gravest = {0};
    gravest.status = folder_list(path, &files, &gravest);
    for (size_t i = 0; i < files.count; i++) {
        reel_error problem;
        problem.status = add_path(inventory, files.paths[i], true, options, &problem);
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
    return error_copy(error, &gravest);
}

reel_status reel_inventory_add(reel_inventory *inventory, const char *path,
                               const reel_inventory_options *options, reel_error *error) {
    static const reel_inventory_options defaults = {0};
    if (inventory->is_classified) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "%s: add inputs before classifying", path);
    }
    options = options ? options : &defaults;
    reel_status status = reel_inventory_check_options(inventory, options, error);
    if (status != REEL_OK) {
        inventory->is_incomplete = true;
        return status;
    }
    size_t skipped_before = inventory->skipped_files;
    size_t used_before = inventory->read_files - skipped_before;
    status = add_path(inventory, path, false, options, error);
    if (status == REEL_OK && inventory->read_files - inventory->skipped_files == used_before) {
        bytes reasons = {0};
        passed_over_describe(&reasons, inventory, skipped_before);
        status = reel_error_set(error, REEL_ERROR_FORMAT, "%s: holds no shader file and no recording%s", path,
                                bytes_text(&reasons));
        bytes_free(&reasons);
    }
    inventory->is_incomplete |= status != REEL_OK;
    return status;
}
