/* Writes a program's files, and tells those of an earlier export from the user's own. */
#include "reproduce/program/folder.h"

extern const char glreel_program_support_h[];
extern const char glreel_program_support_c[];
extern const char glreel_program_driver_c[];
extern const char glreel_program_png_c[];

/* Every file starts with it, data.bin too. */
static const char mark[] = "/* Written by glreel export. */\n";

static const struct {
    const char *name;
    const char *text; /* All of it, or its start. */
} files[FILE_COUNT] = {
    [FILE_DATA] = {"data.bin", ""},
    [FILE_FRAMES] = {"frames.c",
                     "/*\n"
                     " * The GL calls. A comment gives the WebGL call that caused those below it,\n"
                     " * with its number in the trace. State is set just before it is needed.\n"
                     " */\n"
                     "#include \"objects.h\"\n"},
    [FILE_SHADERS] = {"shaders.c",
                      "/*\n"
                      " * The page's shaders, translated as a browser does it: variables start as zeros,\n"
                      " * indices are clamped, and names have a prefix, like _u.\n"
                      " */\n"
                      "#include \"support.h\"\n"},
    [FILE_OBJECTS] = {"objects.h",
                      "/* The variables of frames.c. Objects have their numbers from the trace. */\n"
                      "#include \"support.h\"\n"},
    [FILE_MAIN] = {"main.c", ""},
    [FILE_SUPPORT_HEADER] = {"support.h", glreel_program_support_h},
    [FILE_SUPPORT] = {"support.c", glreel_program_support_c},
    [FILE_DRIVER] = {"driver.c", glreel_program_driver_c},
    [FILE_PNG] = {"png.c", glreel_program_png_c},
};

static bool has_mark(const char *path) {
    struct stat info;
    FILE *stream = stat(path, &info) == 0 && S_ISREG(info.st_mode) ? fopen(path, "rbe") : NULL;
    if (!stream) {
        return false;
    }
    char start[sizeof mark] = "";
    bool is_read = fread(start, strlen(mark), 1, stream) == 1;
    fclose(stream);
    return is_read && strcmp(start, mark) == 0;
}

static reel_status check_name(const reel_reproduce_desc *desc, const char *path, reel_error *error) {
    struct stat info;
    if (lstat(path, &info) != 0) {
        return REEL_OK;
    }
    if (!has_mark(path)) {
        return reel_error_set(error, REEL_ERROR_IO,
                              "%s exists, and is not from an earlier export; name another folder with -o",
                              path);
    }
    return desc->overwrite
               ? REEL_OK
               : reel_error_set(error, REEL_ERROR_IO,
                                "%s holds an earlier export; choose another name, or pass --force",
                                desc->output);
}

reel_status program_folder_open(program_folder *self, const reel_reproduce_desc *desc, reel_error *error) {
    *self = (program_folder){0};
    bytes path = {0};
    reel_status status = reel_prepare_folder(desc->output, error);
    for (program_file file = 0; status == REEL_OK && file < FILE_COUNT; file++) {
        path.size = 0;
        status = bytes_printf(&path, "%s/%s", desc->output, files[file].name)
                     ? check_name(desc, bytes_text(&path), error)
                     : error_out_of_memory(error);
        if (status == REEL_OK) {
            status = output_file_open(&self->files[file], bytes_text(&path), error);
        }
        program_folder_write(self, file, mark, strlen(mark));
        program_folder_write(self, file, files[file].text, strlen(files[file].text));
    }
    bytes_free(&path);
    return status;
}

void program_folder_write(program_folder *self, program_file file, const void *data, size_t size) {
    if (self->files[file].stream && size) {
        self->sizes[file] += fwrite(data, 1, size, self->files[file].stream);
    }
}

reel_status program_folder_commit(program_folder *self, uint64_t *size, reel_error *error) {
    *size = 0;
    for (program_file file = 0; file < FILE_COUNT; file++) {
        const output_file *output = &self->files[file];
        if (fflush(output->stream) != 0 || ferror(output->stream)) {
            return error_from_errno(error, "%s: cannot write", output->path);
        }
        *size += self->sizes[file];
    }
    reel_status status = REEL_OK;
    for (program_file file = 0; status == REEL_OK && file < FILE_COUNT; file++) {
        status = output_file_commit(&self->files[file], error);
    }
    return status;
}

void program_folder_close(program_folder *self) {
    for (program_file file = 0; file < FILE_COUNT; file++) {
        output_file_discard(&self->files[file]);
    }
}
