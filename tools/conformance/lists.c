/* The suite's lists of pages. A line names a page or another list, after options like --min-version. */
#include "conformance/run.h"

#include "base/file.h"
#include "base/map.h"

#include <stdlib.h>
#include <xxhash.h>

#define FIRST_LIST "00_test_list.txt"
#define SPACES " \t\r"

enum {
    MAX_LIST_SIZE = 1 << 20,
    MAX_DEPTH = 16,
    MAX_ENTRIES = 100000,
};

typedef struct list_reader {
    const char *suite;
    arena *memory;
    bytes *pages;
    map seen; /* By the hash of a path. */
} list_reader;

typedef struct list_line {
    const char *name; /* NULL for a comment. */
    uint32_t webgl;   /* The first version that it is for. */
    uint32_t last_webgl;
} list_line;

static list_line parse_line(char *text, uint32_t webgl) {
    list_line line = {NULL, webgl, 2};
    char *place;
    for (const char *word = strtok_r(text, SPACES, &place); word; word = strtok_r(NULL, SPACES, &place)) {
        if (*word == '#' || *word == ';' || strncmp(word, "//", 2) == 0) {
            break;
        }
        bool is_least = strcmp(word, "--min-version") == 0;
        bool takes_version = is_least || strcmp(word, "--max-version") == 0;
        const char *version = takes_version ? strtok_r(NULL, SPACES, &place) : NULL;
        if (version && is_least) {
            line.webgl = *version == '1' ? line.webgl : 2;
        } else if (version) {
            line.last_webgl = *version == '1' ? 1 : 2;
        } else if (*word != '-') {
            line.name = word;
        }
    }
    return line;
}

/* It becomes a path below the folder of traces too. */
static bool leads_elsewhere(const char *name) {
    return *name == '/' || strncmp(name, "../", 3) == 0 || strstr(name, "/../");
}

static reel_status read_list(list_reader *self, const char *list, uint32_t webgl, int depth,
                             reel_error *error);

static reel_status add_entry(list_reader *self, const char *list, list_line line, int depth,
                             reel_error *error) {
    if (leads_elsewhere(line.name)) {
        return reel_error_set(error, REEL_ERROR_FORMAT, "%s: %s is not a path within the suite", list,
                              line.name);
    }
    bytes joined = {0};
    bytes_printf(&joined, "%.*s%s", (int)(basename(list) - list), list, line.name);
    const char *path = joined.failed ? NULL : arena_string(self->memory, joined.data, joined.size);
    uint64_t hash = XXH3_64bits(joined.data, joined.size);
    bytes_free(&joined);
    if (map_get(&self->seen, hash)) {
        return REEL_OK;
    }
    if (self->seen.count == MAX_ENTRIES || depth == MAX_DEPTH) {
        return reel_error_set(error, REEL_ERROR_LIMIT, "the suite has over %d pages, or lists nested %d deep",
                              MAX_ENTRIES, MAX_DEPTH);
    }
    if (!path || !map_put(&self->seen, hash, self)) {
        return error_out_of_memory(error);
    }
    if (strcmp(path_extension(path), ".txt") == 0) {
        return read_list(self, path, line.webgl, depth + 1, error);
    }
    reel_conformance_page page = {path, line.webgl, .messages = ""};
    return bytes_append(self->pages, &page, sizeof page) ? REEL_OK : error_out_of_memory(error);
}

static reel_status read_list(list_reader *self, const char *list, uint32_t webgl, int depth,
                             reel_error *error) {
    bytes path = {0};
    bytes text = {0};
    bytes_printf(&path, "%s/%s", self->suite, list);
    reel_status status = file_read(bytes_text(&path), MAX_LIST_SIZE, &text, error);
    char *rest = status == REEL_OK && bytes_append(&text, "", 1) ? text.data : NULL;
    while (rest && status == REEL_OK) {
        list_line line = parse_line(strsep(&rest, "\n"), webgl);
        if (line.name && line.webgl <= line.last_webgl) {
            status = add_entry(self, list, line, depth, error);
        }
    }
    bytes_free(&path);
    bytes_free(&text);
    return status;
}

reel_status conformance_read_lists(const char *suite, arena *memory, bytes *pages, reel_error *error) {
    list_reader self = {suite, memory, pages};
    reel_status status = read_list(&self, FIRST_LIST, 1, 0, error);
    if (status == REEL_ERROR_IO && self.seen.count == 0) {
        reel_error_prefix(error, "a suite is a folder of KhronosGroup/WebGL, like sdk/tests");
    }
    map_free(&self.seen);
    return status;
}
