/* The values of a uniform block's members, from the buffer that is bound for the block. */
#ifndef RESOLVE_BLOCK_VALUES_H
#define RESOLVE_BLOCK_VALUES_H

#include "webgl/session.h"

/*
 * Replaces `data` with the block's bytes, as a draw in the current context would read them now. Returns NULL,
 * or else why they are not known, as static text. It needs a driver only for what was drawn into the buffer.
 */
const char *block_read(webgl_context *context, const webgl_block *block, bytes *data);

/* The first of block->glsl->uniform_count members. */
static inline const webgl_uniform *block_members(const webgl_executable *executable,
                                                 const webgl_block *block) {
    return &executable->uniforms[block->glsl->first_uniform];
}

/*
 * One of a member's glsl->size * components values, from what block_read gave. They count as those of a plain
 * uniform do: element by element, with matrices by columns, and a truth value is 0 or 1.
 */
webgl_scalar block_value(const webgl_uniform *member, const bytes *data, size_t index);

#endif
