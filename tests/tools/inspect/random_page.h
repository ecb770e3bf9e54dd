/* A page that makes random calls, with mistakes among them. */
#ifndef INSPECT_TESTS_RANDOM_PAGE_H
#define INSPECT_TESTS_RANDOM_PAGE_H

#include "script.h"
#include "support/scratch.h"

enum {
    POOL = 3
};

typedef struct context_objects {
    uint32_t id;
    bool is_preserved;
    script_program programs[POOL];
    uint32_t buffers[POOL];
    uint32_t textures[POOL];
    uint32_t framebuffers[POOL];
    uint32_t arrays[POOL];
    uint32_t indices;
    uint32_t depth_stencil;
    uint32_t timer;

    /* Of WebGL 2. */
    uint32_t capturers[POOL]; /* Programs. */
    uint32_t stores[POOL];    /* Buffers for any use. */
    uint32_t feedbacks[POOL];
    uint32_t samplers[POOL];
    uint32_t queries[POOL];
    uint32_t targets[POOL]; /* Framebuffers. */
    uint32_t layers;        /* An array texture. */
    uint32_t counts;        /* A texture of integers. */
    uint32_t depths;
    uint32_t samples; /* A renderbuffer. */
    uint32_t fence;
} context_objects;

typedef struct page {
    script trace;
    uint64_t seed;
    bool is_webgl2;
    context_objects contexts[2];
    context_objects *own;
} page;

static inline uint32_t below(page *random, uint32_t limit) {
    return test_random(&random->seed) % limit;
}

/* These need a page called `random`. */
#define BELOW(limit) INT(below(random, limit))
#define FRACTION() NUMBER(below(random, 9) / 8.0)
#define MOSTLY() BOOL(below(random, 4) != 0)
#define ONE_OF(...) INT(((uint32_t[]){__VA_ARGS__})[below(random, COUNT_OF(((uint32_t[]){__VA_ARGS__})))])
#define ANY(pool) (random->own->pool[below(random, POOL)])
#define DO(...) CALL(&random->trace, __VA_ARGS__)

/* Writes a scratch trace of ten frames, and gives its path. */
const char *write_random_page(uint64_t seed, bool is_webgl2);

void random_webgl2_set_up(page *random);
void random_webgl2_step(page *random);

#endif
