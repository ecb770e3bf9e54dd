/* The resolver's side of one linked program: an executable's `native`. */
#ifndef RESOLVE_PROGRAM_H
#define RESOLVE_PROGRAM_H

#include "resolve/context.h"

/* Where a binding of an ARB program gets its data. */
typedef struct arb_route {
    reel_stage stage;
    const reel_arb_binding *binding;
    const webgl_uniform *uniform; /* NULL for a built-in one. */
    const glsl_block *block;      /* NULL unless the uniform is in one. */
} arb_route;

/* The uniforms that the GLSL translation adds. They follow the executable's own in `places`. */
enum {
    ADDED_DRAW_ID,
    ADDED_DRAWS_POINTS,
    ADDED_COUNT,
};

typedef struct uniform_place {
    uint32_t listed; /* Its place in the program's list, from 1; 0 when it is not there. */
    uint32_t change; /* Likewise among the changes. */
} uniform_place;

typedef struct resolved_program {
    reel_gpu_program program;
    arena memory;
    const char *obstacle; /* Why the back end has no such program; or NULL. Its first draw says so. */
    reel_gpu_range *blocks;
    struct resolved_probe *probe; /* NULL until a tool asks for the outputs of its vertices. */

    /* For GLSL. */
    uniform_place *places; /* Beside the executable's uniforms. */
    uint32_t *sources;     /* Beside the changes: the index in `places`. */
    reel_gpu_change *changes;
    uint32_t change_count;
    reel_gpu_scalar added[ADDED_COUNT];

    /* For ARB. */
    size_t use; /* An index into the account's programs. */
    reel_arb_shader *arb[2];
    arb_route *routes;
    size_t route_count;
    float (*locals[2])[4];
    uint32_t local_counts[2];
    bytes block_data; /* These two are room for one block, and for one of its members. */
    webgl_scalar *member_values;
} resolved_program;

/* glsl.c. These are false after stopping the replay. */
bool resolve_glsl(resolved_context *self, const webgl_executable *executable, resolved_program *program);

/* vertex_probe.c */
void resolve_forget_probe(resolved_context *self, resolved_program *program);

/* arb.c. Sets `program->program.arb`, or notes why it cannot. */
bool resolve_arb(resolved_context *self, const webgl_executable *executable, resolved_program *program);

/* Takes the ARB text back. */
void resolve_drop_arb(resolved_context *self, resolved_program *program, const char *reason);

/* Counts the draw, and puts the locals into it if the program is on ARB. */
void resolve_arb_draw(resolved_context *self, const webgl_executable *executable, resolved_program *program,
                      uint32_t draw_id);

#endif
