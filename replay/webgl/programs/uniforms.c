/* The values of uniforms: ES 2.0, 2.10.4, and WebGL 5.14.10. */
#include "webgl/context/objects.h"
#include "webgl/programs/programs.h"

/* The location at argument `index`, which must be from the program's latest link. NULL after an error. */
static inline webgl_location *arg_location(const webgl_call *call, size_t index,
                                           const webgl_program *program) {
    webgl_location *location = webgl_find(call->context->session, arg_uint(call, index), REEL_KIND_LOCATION);
    bool belongs = location && program && location->executable == program->executable;
    return require_state(call, belongs, "the location is not from this program's latest link") ? location
                                                                                               : NULL;
}

/* What a uniform call supplies. */
typedef struct uniform_values {
    const webgl_scalar *scalars;
    uint32_t components;
    uint32_t count;   /* Of elements. */
    uint32_t columns; /* 1 unless they are matrices. */
    uint32_t base;    /* GL_FLOAT, GL_INT or GL_UNSIGNED_INT. */
} uniform_values;

static inline bool suits_uniform(const webgl_uniform *uniform, const uniform_values *values) {
    bool suits_base = uniform->base_type == values->base || uniform->base_type == GL_BOOL ||
                      (values->base == GL_INT && webgl_uniform_is_sampler(uniform));
    return uniform->components == values->components && uniform->columns == values->columns && suits_base;
}

static bool are_texture_units(const webgl_context *context, const webgl_scalar *scalars, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if ((uint32_t)scalars[i].integer >=
            (uint32_t)context->profile.shaders.max_combined_texture_image_units) {
            return false;
        }
    }
    return true;
}

/* Returns whether anything changed. */
static bool store_truths(webgl_scalar *stored, const uniform_values *values, size_t count) {
    bool changed = false;
    for (size_t i = 0; i < count; i++) {
        int32_t truth =
            values->base == GL_FLOAT ? values->scalars[i].real != 0 : values->scalars[i].integer != 0;
        changed |= stored[i].integer != truth;
        stored[i].integer = truth;
    }
    return changed;
}

static inline bool store_bits(void *stored, const void *bits, size_t size) {
    bool changed = memcmp(stored, bits, size) != 0;
    memcpy(stored, bits, size);
    return changed;
}

__attribute__((noinline)) static void note_elements(const webgl_context *context,
                                                    const webgl_location *location, uint32_t count) {
    enum {
        LAST_SLOT = SLOT_EVERY - 1 /* The elements from here on share it. */
    };
    const webgl_uniform *uniform = location->uniform;
    uint32_t program = location->executable->program_id;
    if (!uniform->glsl->is_active) {
        size_t index = (size_t)(uniform - location->executable->uniforms);
        bool is_alone = uniform->glsl->size == 1 && index < LAST_SLOT;
        note(context, is_alone ? ACCESS_WRITE : ACCESS_MODIFY, program, SLOT_INACTIVE_UNIFORM,
             is_alone ? (uint32_t)index : LAST_SLOT);
        return;
    }
    uint32_t first = uniform->first_slot + location->element;
    for (uint32_t slot = first; slot < first + count; slot++) {
        if (slot >= LAST_SLOT) {
            note_modify(context, program, SLOT_UNIFORM, LAST_SLOT);
            break;
        }
        note_write(context, program, SLOT_UNIFORM, slot);
    }
}

static inline void set_uniform(webgl_call *call, const webgl_location *location,
                               const uniform_values *values) {
    const webgl_uniform *uniform = location->uniform;
    if (!require_state(call, values->count == 1 || uniform->glsl->type.array_size > 0,
                       "the uniform is not an array") ||
        !require_state(call, suits_uniform(uniform, values), "the uniform is of another type") ||
        !require_value(call,
                       !webgl_uniform_is_sampler(uniform) ||
                           are_texture_units(call->context, values->scalars, values->count),
                       "not a texture unit")) {
        return;
    }
    uint32_t room = uniform->glsl->size - location->element;
    uint32_t count = values->count < room ? values->count : room;
    webgl_scalar *stored = webgl_location_values(location);
    size_t scalar_count = (size_t)count * uniform->components;
    bool changed = uniform->base_type == GL_BOOL
                       ? store_truths(stored, values, scalar_count)
                       : store_bits(stored, values->scalars, scalar_count * sizeof *stored);
    call->effect->redundant = !changed;
    if (is_noting(call->context)) {
        note_elements(call->context, location, count);
    }
    if (changed && uniform->glsl->is_active) {
        backend_of(call->context)->set_uniform(call->context, location, count);
    }
}

/* The location that a setter names. NULL after an error, and for null, which is silently ignored. */
static inline const webgl_location *setter_location(webgl_call *call) {
    if (is_noting(call->context)) {
        note_read(call->context, note_bound(call->context, BINDING_PROGRAM), SLOT_BUILD, 0);
    }
    call->effect->redundant = arg_uint(call, 0) == 0;
    return call->effect->redundant ? NULL : arg_location(call, 0, call->context->program);
}

static void uniform_scalars(webgl_call *call) {
    const webgl_location *location = setter_location(call);
    if (!location) {
        return;
    }
    const reel_function *function = call->function;
    webgl_scalar scalars[4] = {{0}};
    uniform_values values = {scalars, function->parameter_count - 1, 1, 1,
                             base_type_of(function->parameters[1].kind)};
    for (size_t i = 0; i < values.components; i++) {
        scalars[i] = arg_scalar(call, i + 1);
    }
    set_uniform(call, location, &values);
}

/* Turns matrices that are given by rows into columns, in scratch memory. NULL after stopping the replay. */
static const webgl_scalar *transposed(webgl_context *context, const uniform_values *values) {
    size_t length = (size_t)values->count * values->components;
    uint32_t rows = values->components / values->columns;
    webgl_scalar *turned = take_scratch(context, length * sizeof *turned);
    for (size_t i = 0; turned && i < length; i++) {
        size_t place = i % values->components;
        turned[i] = values->scalars[i - place + place % rows * values->columns + place / rows];
    }
    return turned;
}

static inline void uniform_list(webgl_call *call, uniform_values values) {
    size_t index = values.columns > 1 ? 2 : 1;
    const webgl_location *location = setter_location(call);
    if (!location || arg_is_missing(call, index)) {
        return;
    }
    bool is_by_rows = values.columns > 1 && arg_uint(call, 1);
    uint32_t length = call->args[index].size / sizeof(webgl_scalar);
    values.scalars = call->args[index].data;
    values.count = length == values.components ? 1 : length / values.components;
    if (!require_value(call, !is_by_rows || webgl_is_2(call->context), "transpose is not false") ||
        !require_value(call, length > 0 && values.count * values.components == length,
                       "the list has the wrong length")) {
        return;
    }
    values.scalars = is_by_rows ? transposed(call->context, &values) : values.scalars;
    if (values.scalars) {
        set_uniform(call, location, &values);
    }
}

/* The opcodes of each family are in order of size. */

static inline void uniform_vectors(webgl_call *call, reel_opcode first, uint32_t base) {
    uniform_list(
        call, (uniform_values){.components = call->function->opcode - first + 1, .columns = 1, .base = base});
}

static void uniform_floats(webgl_call *call) {
    uniform_vectors(call, REEL_OP_uniform1fv, GL_FLOAT);
}

static void uniform_ints(webgl_call *call) {
    uniform_vectors(call, REEL_OP_uniform1iv, GL_INT);
}

static void uniform_uints(webgl_call *call) {
    uniform_vectors(call, REEL_OP_uniform1uiv, GL_UNSIGNED_INT);
}

static void uniform_square_matrices(webgl_call *call) {
    uint32_t side = call->function->opcode - REEL_OP_uniformMatrix2fv + 2;
    uniform_list(call, (uniform_values){.components = side * side, .columns = side, .base = GL_FLOAT});
}

/* Their types are in the same order. */
static void uniform_other_matrices(webgl_call *call) {
    const api_variable_type *type =
        api_find_variable_type(GL_FLOAT_MAT2x3 + (call->function->opcode - REEL_OP_uniformMatrix2x3fv));
    uniform_list(
        call, (uniform_values){.components = type->components, .columns = type->columns, .base = GL_FLOAT});
}

static void get_uniform(webgl_call *call) {
    const webgl_program *program = arg_object(call, 0);
    note_read(call->context, webgl_id(program), SLOT_BUILD, 0);
    note_read(call->context, webgl_id(program), SLOT_UNIFORM, SLOT_EVERY);
    note_read(call->context, webgl_id(program), SLOT_INACTIVE_UNIFORM, SLOT_EVERY);
    const webgl_location *location = program ? arg_location(call, 1, program) : NULL;
    if (location) {
        answer_scalars(call, location->uniform->base_type, webgl_location_values(location),
                       location->uniform->components);
    }
}

const webgl_handler_row webgl_uniform_handlers[] = {
    {REEL_OP_getUniform, get_uniform},
    {REEL_OP_uniform1f, uniform_scalars},
    {REEL_OP_uniform2f, uniform_scalars},
    {REEL_OP_uniform3f, uniform_scalars},
    {REEL_OP_uniform4f, uniform_scalars},
    {REEL_OP_uniform1i, uniform_scalars},
    {REEL_OP_uniform2i, uniform_scalars},
    {REEL_OP_uniform3i, uniform_scalars},
    {REEL_OP_uniform4i, uniform_scalars},
    {REEL_OP_uniform1fv, uniform_floats},
    {REEL_OP_uniform2fv, uniform_floats},
    {REEL_OP_uniform3fv, uniform_floats},
    {REEL_OP_uniform4fv, uniform_floats},
    {REEL_OP_uniform1iv, uniform_ints},
    {REEL_OP_uniform2iv, uniform_ints},
    {REEL_OP_uniform3iv, uniform_ints},
    {REEL_OP_uniform4iv, uniform_ints},
    {REEL_OP_uniformMatrix2fv, uniform_square_matrices},
    {REEL_OP_uniformMatrix3fv, uniform_square_matrices},
    {REEL_OP_uniformMatrix4fv, uniform_square_matrices},
    {REEL_OP_uniform1ui, uniform_scalars},
    {REEL_OP_uniform2ui, uniform_scalars},
    {REEL_OP_uniform3ui, uniform_scalars},
    {REEL_OP_uniform4ui, uniform_scalars},
    {REEL_OP_uniform1uiv, uniform_uints},
    {REEL_OP_uniform2uiv, uniform_uints},
    {REEL_OP_uniform3uiv, uniform_uints},
    {REEL_OP_uniform4uiv, uniform_uints},
    {REEL_OP_uniformMatrix2x3fv, uniform_other_matrices},
    {REEL_OP_uniformMatrix2x4fv, uniform_other_matrices},
    {REEL_OP_uniformMatrix3x2fv, uniform_other_matrices},
    {REEL_OP_uniformMatrix3x4fv, uniform_other_matrices},
    {REEL_OP_uniformMatrix4x2fv, uniform_other_matrices},
    {REEL_OP_uniformMatrix4x3fv, uniform_other_matrices},
    {0},
};
