/* Finds the file that an #include names, and keeps its text. */
#include "shaders/input/included_files.h"

#include "base/file.h"
#include "shaders/input/text_file.h"

#include <xxhash.h>

typedef struct known_file {
    const char *given_path;
    glsl_file file;
    struct known_file *same_hash;
} known_file;

uint64_t file_identity(const char *path) {
    struct stat info;
    if (stat(path, &info) != 0) {
        return 0;
    }
    return XXH3_64bits_withSeed(&info.st_ino, sizeof info.st_ino, info.st_dev) | 1;
}

/* "./lib/color/../math.glsl" becomes "lib/math.glsl". */
static void append_tidy_path(bytes *out, const char *path) {
    bytes_puts(out, *path == '/' ? "/" : "");
    size_t fixed_size = out->size; /* What a ".." cannot take away. */
    for (const char *part = path; *part && !out->failed;) {
        size_t length = strcspn(part, "/");
        bool goes_up = length == 2 && strncmp(part, "..", 2) == 0;
        size_t with_slash = length + (part[length] == '/');
        if (goes_up && out->size > fixed_size) {
            const char *slash = memrchr(out->data, '/', out->size - 1);
            out->size = slash ? (size_t)(slash + 1 - out->data) : 0;
        } else if (length > 1 || (length == 1 && *part != '.')) {
            bytes_append(out, part, with_slash);
            fixed_size = goes_up ? out->size : fixed_size;
        }
        part += with_slash;
    }
}

static reel_status read_text(const char *path, bytes *text, reel_error *error) {
    bytes raw = {0};
    reel_status status = file_read(path, GLSL_MAX_SOURCE_SIZE, &raw, error);
    if (status == REEL_OK &&
        (!text_file_decode(raw.data, raw.size, text) || strlen(bytes_text(text)) != text->size)) {
        status = text->failed
                     ? error_out_of_memory(error)
                     : reel_error_set(error, REEL_ERROR_FORMAT, "%s: not text; save it as UTF-8", path);
    }
    bytes_free(&raw);
    return status;
}

static known_file *keep_file(arena *memory, const char *path, bytes *text) {
    known_file *known = arena_alloc(memory, sizeof *known);
    if (!known) {
        return NULL;
    }
    bytes tidy = {0};
    append_tidy_path(&tidy, path);
    uint64_t identity = file_identity(path);
    /* Through a link to a folder, ".." leads somewhere else. */
    const char *shown = file_identity(bytes_text(&tidy)) == identity ? bytes_text(&tidy) : path;
    known->given_path = arena_string(memory, path, strlen(path));
    known->file = (glsl_file){
        .path = arena_string(memory, shown, strlen(shown)),
        .text = arena_string(memory, bytes_text(text), text->size),
        .length = text->size,
        .identity = identity,
    };
    bytes_free(&tidy);
    return known->given_path && known->file.path && known->file.text ? known : NULL;
}

static uint64_t hash_of(const char *path) {
    return XXH3_64bits(path, strlen(path));
}

static const glsl_file *find_known(reel_inventory *inventory, const char *path) {
    const known_file *known = map_get(inventory_included_files(inventory), hash_of(path));
    while (known && strcmp(known->given_path, path) != 0) {
        known = known->same_hash;
    }
    return known ? &known->file : NULL;
}

const glsl_file *included_file_read(reel_inventory *inventory, const char *path, reel_error *error) {
    const glsl_file *file = find_known(inventory, path);
    if (file) {
        return file;
    }
    bytes text = {0};
    if (read_text(path, &text, error) == REEL_OK) {
        map *files = inventory_included_files(inventory);
        known_file *known = keep_file(inventory_memory(inventory), path, &text);
        if (known) {
            known->same_hash = map_get(files, hash_of(path));
        }
        if (known && map_put(files, hash_of(path), known)) {
            file = &known->file;
        } else {
            error_out_of_memory(error);
        }
    }
    bytes_free(&text);
    return file;
}

/* Only a regular file counts: a pipe or a device might never end. */
static bool is_there(reel_inventory *inventory, const char *path) {
    struct stat info;
    return find_known(inventory, path) || (stat(path, &info) == 0 && S_ISREG(info.st_mode));
}

const glsl_file *included_file_beside(reel_inventory *inventory, const char *path) {
    return is_there(inventory, path) ? included_file_read(inventory, path, NULL) : NULL;
}

typedef struct search {
    reel_inventory *inventory;
    const char *name;
    bytes path;  /* The latest that was tried. */
    bytes tried; /* The folders, for a message. */
} search;

/* The folder is the first `length` bytes, and the working one if there are none. */
static bool look_in(search *self, const char *folder, size_t length) {
    bytes *path = &self->path;
    path->size = 0;
    bytes_append(path, folder, length);
    bytes_puts(path, length && folder[length - 1] != '/' ? "/" : "");
    bytes_printf(&self->tried, "%s%s", self->tried.size ? ", " : "", length ? bytes_text(path) : "./");
    for (const char *c = self->name; *c; c++) {
        bytes_append(path, *c == '\\' ? "/" : c, 1);
    }
    if (is_there(self->inventory, bytes_text(path))) {
        return true;
    }
    /* Libraries of chunks leave the suffix out. */
    return !*path_extension(self->name) && bytes_puts(path, ".glsl") &&
           is_there(self->inventory, bytes_text(path));
}

static bool look_beside(search *self, const char *path) {
    const char *slash = strrchr(path, '/');
    return look_in(self, path, slash ? (size_t)(slash + 1 - path) : 0);
}

static bool look_everywhere(search *self, const char *const *folders, const glsl_include *include) {
    if (!include->is_angled && look_beside(self, include->includer->path)) {
        return true;
    }
    for (; folders && *folders; folders++) {
        if (look_in(self, *folders, strlen(*folders))) {
            return true;
        }
    }
    return include->is_angled && look_beside(self, include->includer->path);
}

const glsl_file *included_file_find(reel_inventory *inventory, const char *const *folders,
                                    const glsl_include *include, reel_error *error) {
    search self = {.inventory = inventory, .name = include->name};
    bool is_absolute = include->name[0] == '/';
    const glsl_file *file = NULL;
    if (is_absolute ? look_in(&self, "", 0) : look_everywhere(&self, folders, include)) {
        file = included_file_read(inventory, bytes_text(&self.path), error);
    } else if (is_absolute) {
        reel_error_set(error, REEL_ERROR_IO, "cannot find the file '%s'", include->name);
    } else {
        reel_error_set(error, REEL_ERROR_IO, "cannot find '%s'; give its folder with -I. Looked in %s",
                       include->name, bytes_text(&self.tried));
    }
    bytes_free(&self.path);
    bytes_free(&self.tried);
    return file;
}
