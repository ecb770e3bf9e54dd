#include "support/scratch.h"

#include "base/arena.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char folder[] = "/tmp/glreel-test-XXXXXX";
static arena paths;

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info;
    (void)kind;
    (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    arena_free(&paths);
}

const char *scratch_path(const char *name) {
    if (!paths.blocks) {
        cr_assert_not_null(mkdtemp(folder));
        atexit(remove_folder);
    }
    size_t size = strlen(folder) + strlen(name) + 2;
    char *path = arena_alloc(&paths, size);
    cr_assert_not_null(path);
    snprintf(path, size, "%s/%s", folder, name);
    return path;
}

uint32_t test_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(*state >> 32);
}
