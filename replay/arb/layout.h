/* Where a shader's attributes, uniforms and varyings are, before it is known which of them it needs. */
#ifndef ARB_LAYOUT_H
#define ARB_LAYOUT_H

#include "arb/compile.h"

/* A uniform of a basic type, or an array of one. Each vector, matrix column and sampler has a slot. */
typedef struct arb_uniform {
    const char *name;
    glsl_type type;
    uint32_t slot;
    uint32_t variable_slot; /* The slots of the whole variable, or block member, which is more than this for a
                               struct. */
    uint32_t variable_slots;
    bool by_rows;
} arb_uniform;

/* One vector of a varying, or of its field: an array has one for each element, and a matrix for each column.
 */
typedef struct arb_varying {
    const glsl_variable *variable; /* As the shader that was listed declares it. */
    uint32_t offset;               /* Scalars before the vector in the variable. */
    const char *name;
    glsl_type type; /* Never a struct. */
    uint32_t vector;
    uint32_t index;   /* Of its texture coordinate set. */
    uint8_t lanes[4]; /* For each component, or REEL_ARB_NO_LANE. */
} arb_varying;

typedef struct arb_layout {
    const glsl_shader *shader;
    const arb_options *options;
    arena memory;
    bytes uniforms;        /* Of arb_uniform, in order of their slots. */
    uint32_t slot_count;   /* Of all the uniforms. */
    uint32_t *locations;   /* By variable index: an attribute's location, or a uniform's first slot. */
    const bytes *varyings; /* Of arb_varying. Borrowed, because two shaders may share it. */
    bool is_too_large;     /* The variables alone are past ARB_MAX_OPERATIONS, and the rest is empty. */
} arb_layout;

/* False when out of memory. The layout needs arb_layout_free either way. */
bool arb_layout_init(arb_layout *layout, const glsl_shader *shader, const arb_options *options);
void arb_layout_free(arb_layout *layout);

arb_uniform *arb_uniform_at(const arb_layout *layout, uint32_t slot);

static inline uint32_t arb_type_vectors(glsl_type type) {
    return type.columns * glsl_type_elements(type);
}

/* The caller's choice for an attribute or a sampler, or else `otherwise`. */
uint32_t arb_placed_index(const arb_options *options, const char *name, uint32_t element, uint32_t otherwise);

/* Lists the declared varyings, and gl_PointCoord last, giving each vector a set of its own. */
bool arb_list_varyings(const glsl_shader *shader, arena *names, bytes *varyings);

/* Packs the components that have a lane into as few sets as it can. */
bool arb_pack_varyings(bytes *varyings);

#endif
