/* Chooses the pages of a run. */
#include "conformance/run.h"

#include "check/known_failures.h"

#include <fnmatch.h>
#include <stdlib.h>

#define SAMPLED_PAGES "deqp/functional/gles3/*/*"

/* A pattern that names a folder names all that is in it. */
static bool is_named(const char *pattern, const char *path) {
    size_t length = strlen(pattern);
    bool is_folder = length > 0 && strncmp(pattern, path, length) == 0 && pattern[length - 1] == '/';
    return is_folder || strcmp(pattern, path) == 0 || fnmatch(pattern, path, FNM_LEADING_DIR) == 0;
}

static bool is_among(const char *const *patterns, const char *path) {
    while (patterns && *patterns && !is_named(*patterns, path)) {
        patterns++;
    }
    return patterns && *patterns;
}

static bool mark_if_named(void *pages, size_t index, const char *pattern) {
    reel_conformance_page *page = (reel_conformance_page *)pages + index;
    bool matches = is_named(pattern, page->path);
    page->is_known_failure |= matches;
    return matches;
}

static bool share_folder(const char *a, const char *b) {
    size_t length = (size_t)(basename(a) - a);
    return length == (size_t)(basename(b) - b) && strncmp(a, b, length) == 0;
}

static bool is_wanted(const reel_conformance_desc *desc, const reel_conformance_page *page) {
    uint32_t offered = desc->answerer ? desc->answerer->webgl : 2;
    return (desc->webgl ? page->webgl == desc->webgl : page->webgl <= offered) &&
           (!desc->only || !*desc->only || is_among(desc->only, page->path)) &&
           !is_among(desc->skip, page->path);
}

/* Gives the number that the other shards take too. */
static size_t choose(reel_conformance *self) {
    const reel_conformance_desc *desc = &self->desc;
    size_t listed = self->count;
    size_t chosen = 0;
    size_t place_in_folder = 0;
    const char *previous = "";
    self->count = 0;
    for (size_t i = 0; i < listed; i++) {
        reel_conformance_page page = self->pages[i];
        place_in_folder = share_folder(previous, page.path) ? place_in_folder + 1 : 0;
        previous = page.path;
        bool is_thinned = desc->sample > 1 && fnmatch(SAMPLED_PAGES, page.path, 0) == 0 &&
                          place_in_folder % desc->sample != 0;
        if (is_thinned || !is_wanted(desc, &page)) {
            continue;
        }
        if (desc->shard_count == 0 || chosen % desc->shard_count == desc->shard) {
            self->pages[self->count++] = page;
        }
        chosen++;
    }
    return chosen;
}

static reel_status find_pages(reel_conformance *self, reel_error *error) {
    const reel_conformance_desc *desc = &self->desc;
    bytes pages = {0};
    reel_status status = conformance_read_lists(desc->suite, &self->memory, &pages, error);
    self->pages = BYTES_ITEMS(&pages, reel_conformance_page);
    self->count = BYTES_COUNT(&pages, reel_conformance_page);
    known_failures list = {desc->known_failures, "page",     self->count, mark_if_named,
                           self->pages,          desc->warn, desc->user};
    if (status == REEL_OK && desc->known_failures) {
        status = known_failures_mark(&list, error);
    }
    if (status == REEL_OK && choose(self) == 0) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT,
                              "no page of %s is chosen; look at --only, --skip and --webgl", desc->suite);
    }
    return status;
}

reel_status reel_conformance_create(const reel_conformance_desc *desc, reel_conformance **run,
                                    reel_error *error) {
    *run = NULL;
    if (desc->answerer && desc->webgl > desc->answerer->webgl) {
        return reel_error_set(error, REEL_ERROR_UNSUPPORTED, "the back end offers no WebGL 2");
    }
    reel_conformance *self = calloc(1, sizeof *self);
    if (!self) {
        return error_out_of_memory(error);
    }
    self->desc = *desc;
    reel_status status = find_pages(self, error);
    if (status != REEL_OK) {
        reel_conformance_destroy(self);
        return status;
    }
    *run = self;
    return REEL_OK;
}

void reel_conformance_destroy(reel_conformance *run) {
    if (run) {
        free(run->pages);
        arena_free(&run->memory);
        free(run);
    }
}
