/* Finds what a draw's vertex shader gives, by running it again under transform feedback. */
#ifndef RESOLVE_VERTEX_PROBE_H
#define RESOLVE_VERTEX_PROBE_H

#include "webgl/session.h"

enum {
    PROBE_MAX_COMPONENTS = 192 /* Of all the outputs of a vertex. Later outputs are left out. */
};

/* A scalar, a vector or a matrix. Each element of an array, and each field of a struct, is one. */
typedef struct probe_output {
    const char *name;
    uint32_t base_type; /* GL_FLOAT, GL_INT or GL_UNSIGNED_INT. */
    uint32_t components;
} probe_output;

typedef struct vertex_probe {
    const char *obstacle;        /* Why it cannot run; or NULL. */
    const probe_output *outputs; /* The first is gl_Position. */
    uint32_t output_count;
    uint32_t components; /* Of them all. */
    bool is_partial;     /* Some outputs are left out. */
} vertex_probe;

/* Whether the back end can read buffers back, without which there are no vertices to show. */
bool probe_reads_buffers(const webgl_context *context);

/* The rest may be called only directly after a draw that reached the back end, and are about that draw. */

/* It belongs to the draw's program. NULL after stopping the replay. */
const vertex_probe *probe_open(webgl_context *context);

/*
 * Replaces `values` with the outputs of a run of vertices: a word for each component, vertex after vertex,
 * instance after instance. False after stopping the replay.
 */
bool probe_run(webgl_context *context, uint32_t first, uint32_t count, uint32_t instances, bytes *values);

#endif
