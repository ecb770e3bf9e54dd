/* The traces of a suite: found, named, marked as known failures, and cut to a shard. */
#include "base/file.h"
#include "check/known_failures.h"
#include "check/suite/suite.h"
#include "spector/capture.h"

#include <glreel/trace.h>

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct found_trace {
    char *path;
    char *name;
    bool is_known_failure;
} found_trace;

typedef struct finder {
    arena *memory;
    bytes found;
    bool out_of_memory;
} finder;

/* The length of a path without its ".reel". */
static size_t stem_length(const char *path) {
    const char *name = basename(path);
    const char *dot = strrchr(name, '.');
    bool has_stem = dot && dot > name + strspn(name, ".");
    return has_stem && strcmp(dot, ".reel") == 0 ? (size_t)(dot - path) : strlen(path);
}

static char *keep(finder *self, const char *text, size_t length) {
    char *copy = arena_string(self->memory, text, length);
    self->out_of_memory |= !copy;
    return copy;
}

/* A name becomes a path below --out and --golden, so it has no part that leads elsewhere. */
static char *make_name(finder *self, const char *path) {
    bytes name = {0};
    for (const char *part = path; *part; part += strspn(part, "/")) {
        size_t length = strcspn(part, "/");
        if (length > 2 || strspn(part, ".") < length) {
            bytes_printf(&name, "%s%.*s", name.size ? "/" : "", (int)length, part);
        }
        part += length;
    }
    const char *text = bytes_text(&name);
    char *kept = keep(self, text, stem_length(text));
    bytes_free(&name);
    return kept;
}

static void add_trace(finder *self, const char *path, const char *name) {
    found_trace trace = {keep(self, path, strlen(path)), make_name(self, name)};
    self->out_of_memory |= !bytes_append(&self->found, &trace, sizeof trace);
}

static reel_status add_folder(finder *self, const char *folder, reel_error *error) {
    path_list files = {0};
    size_t size_before = self->found.size;
    reel_status status = folder_list(folder, &files, error);
    size_t prefix = strlen(folder);
    while (prefix > 0 && folder[prefix - 1] == '/') {
        prefix--;
    }
    for (size_t i = 0; status == REEL_OK && i < files.count; i++) {
        const char *path = files.paths[i];
        /* A damaged trace, or what cannot be read and may be traces, is reported rather than passed over. */
        if (stem_length(path) < strlen(path) || access(path, R_OK) != 0 || reel_is_trace(path) ||
            spector_capture_sniff(path) == SPECTOR_LIKE_A_CAPTURE) {
            add_trace(self, path, path + prefix);
        }
    }
    path_list_free(&files);
    if (status == REEL_OK && self->found.size == size_before) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT,
                              "there is no trace in %s; make one with glreel record", folder);
    }
    return status;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const found_trace *)a)->name, ((const found_trace *)b)->name);
}

/* Traces that would share a name are named by their whole paths. */
static reel_status sort_by_distinct_names(finder *self, found_trace *traces, size_t count,
                                          reel_error *error) {
    qsort(traces, count, sizeof *traces, compare_names);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_names(&traces[first], &traces[end]) == 0) {
            end++;
        }
        for (size_t i = first; i < end && end - first > 1; i++) {
            char *name = make_name(self, traces[i].path);
            traces[i].name = name ? name : traces[i].name;
        }
    }
    qsort(traces, count, sizeof *traces, compare_names);
    for (size_t i = 1; i < count; i++) {
        if (compare_names(&traces[i - 1], &traces[i]) == 0) {
            return reel_error_set(error, REEL_ERROR_ARGUMENT,
                                  "%s and %s have the same name; give each trace once", traces[i - 1].path,
                                  traces[i].path);
        }
    }
    return REEL_OK;
}

static bool mark_if_named(void *user, size_t index, const char *pattern) {
    found_trace *trace = (found_trace *)user + index;
    bool is_named = strcmp(pattern, trace->name) == 0 || fnmatch(pattern, trace->name, 0) == 0;
    trace->is_known_failure |= is_named;
    return is_named;
}

static void take_shard(finder *self, reel_suite *suite) {
    const reel_suite_desc *desc = &suite->desc;
    const found_trace *found = BYTES_ITEMS(&self->found, found_trace);
    size_t count = BYTES_COUNT(&self->found, found_trace);
    size_t step = desc->shard_count ? desc->shard_count : 1;
    suite->traces = calloc(count / step + 1, sizeof *suite->traces);
    self->out_of_memory |= !suite->traces;
    bytes folder = {0};
    for (size_t i = desc->shard; suite->traces && i < count; i += step) {
        folder.size = 0;
        self->out_of_memory |=
            !bytes_printf(&folder, "%s/%s", desc->out ? desc->out : "glreel-check", found[i].name);
        reel_checked_trace *trace = &suite->traces[suite->count++];
        trace->path = found[i].path;
        trace->name = found[i].name;
        trace->folder = keep(self, bytes_text(&folder), folder.size);
        trace->is_known_failure = found[i].is_known_failure;
    }
    bytes_free(&folder);
}

static reel_status find_traces(finder *self, const reel_suite_desc *desc, reel_error *error) {
    reel_status status = REEL_OK;
    for (size_t i = 0; status == REEL_OK && i < desc->path_count; i++) {
        if (path_is_folder(desc->paths[i])) {
            status = add_folder(self, desc->paths[i], error);
        } else {
            add_trace(self, desc->paths[i], basename(desc->paths[i]));
        }
    }
    found_trace *found = BYTES_ITEMS(&self->found, found_trace);
    size_t count = BYTES_COUNT(&self->found, found_trace);
    if (status != REEL_OK || self->out_of_memory || count == 0) {
        return status;
    }
    status = sort_by_distinct_names(self, found, count, error);
    known_failures list = {desc->known_failures, "trace",   count, mark_if_named, found,
                           desc->warn,           desc->user};
    return status == REEL_OK && desc->known_failures ? known_failures_mark(&list, error) : status;
}

reel_status reel_suite_create(const reel_suite_desc *desc, reel_suite **created, reel_error *error) {
    *created = NULL;
    if (desc->jobs > REEL_MAX_JOBS || (desc->update && !desc->golden)) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT,
                              "a suite has at most %d jobs, and an update needs goldens", REEL_MAX_JOBS);
    }
    reel_suite *suite = calloc(1, sizeof *suite);
    if (!suite) {
        return error_out_of_memory(error);
    }
    suite->desc = *desc;
    finder self = {.memory = &suite->memory};
    reel_status status = find_traces(&self, desc, error);
    if (status == REEL_OK && !self.out_of_memory) {
        take_shard(&self, suite);
    }
    bytes_free(&self.found);
    status = self.out_of_memory ? error_out_of_memory(error) : status;
    if (status != REEL_OK) {
        reel_suite_destroy(suite);
        return status;
    }
    *created = suite;
    return REEL_OK;
}

void reel_suite_destroy(reel_suite *suite) {
    if (suite) {
        free(suite->traces);
        arena_free(&suite->memory);
        free(suite);
    }
}
