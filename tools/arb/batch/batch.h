/* What a batch holds beyond the public struct. */
#ifndef ARB_BATCH_BATCH_H
#define ARB_BATCH_BATCH_H

#include "arb/compile.h"

#include <glreel/arb.h>

typedef struct batch_storage {
    reel_arb_batch batch;
    arena memory;
    glsl_shader **trees; /* Beside the inventory's shaders. */
    size_t tree_count;
} batch_storage;

static inline batch_storage *storage_of(const reel_arb_batch *batch) {
    return (batch_storage *)batch;
}

static inline const glsl_shader *batch_tree(const reel_arb_batch *batch, const reel_arb_entry_stage *stage) {
    return storage_of(batch)->trees[stage->shader->index];
}

size_t batch_count_never_drew(const reel_arb_batch *batch);

#endif
