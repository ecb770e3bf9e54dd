/* Names and sizes of what is in the tree. */
#include "glsl/tree.h"

#include <stdlib.h>

const char *reel_stage_name(reel_stage stage) {
    return stage == REEL_VERTEX ? "vertex" : "fragment";
}

int glsl_position_compare(reel_position a, reel_position b) {
    if (a.line != b.line) {
        return a.line < b.line ? -1 : 1;
    }
    return (a.column > b.column) - (a.column < b.column);
}

typedef struct named_type {
    const char *name;
    uint16_t gl_enum;
} named_type;

static const struct {
    named_type type;
    glsl_sampler_shape shape;
} samplers[GLSL_STRUCT] = {
    [GLSL_SAMPLER_2D] = {{"sampler2D", 0x8B5E}, {GLSL_FLOAT, 2}},
    [GLSL_SAMPLER_CUBE] = {{"samplerCube", 0x8B60}, {GLSL_FLOAT, 3, .is_cube = true}},
    [GLSL_SAMPLER_3D] = {{"sampler3D", 0x8B5F}, {GLSL_FLOAT, 3}},
    [GLSL_SAMPLER_2D_ARRAY] = {{"sampler2DArray", 0x8DC1}, {GLSL_FLOAT, 2, .is_array = true}},
    [GLSL_INT_SAMPLER_2D] = {{"isampler2D", 0x8DCA}, {GLSL_INT, 2}},
    [GLSL_INT_SAMPLER_CUBE] = {{"isamplerCube", 0x8DCC}, {GLSL_INT, 3, .is_cube = true}},
    [GLSL_INT_SAMPLER_3D] = {{"isampler3D", 0x8DCB}, {GLSL_INT, 3}},
    [GLSL_INT_SAMPLER_2D_ARRAY] = {{"isampler2DArray", 0x8DCF}, {GLSL_INT, 2, .is_array = true}},
    [GLSL_UINT_SAMPLER_2D] = {{"usampler2D", 0x8DD2}, {GLSL_UINT, 2}},
    [GLSL_UINT_SAMPLER_CUBE] = {{"usamplerCube", 0x8DD4}, {GLSL_UINT, 3, .is_cube = true}},
    [GLSL_UINT_SAMPLER_3D] = {{"usampler3D", 0x8DD3}, {GLSL_UINT, 3}},
    [GLSL_UINT_SAMPLER_2D_ARRAY] = {{"usampler2DArray", 0x8DD7}, {GLSL_UINT, 2, .is_array = true}},
    [GLSL_SAMPLER_2D_SHADOW] = {{"sampler2DShadow", 0x8B62}, {GLSL_FLOAT, 2, .is_shadow = true}},
    [GLSL_SAMPLER_CUBE_SHADOW] = {{"samplerCubeShadow", 0x8DC5},
                                  {GLSL_FLOAT, 3, .is_cube = true, .is_shadow = true}},
    [GLSL_SAMPLER_2D_ARRAY_SHADOW] = {{"sampler2DArrayShadow", 0x8DC4},
                                      {GLSL_FLOAT, 2, .is_array = true, .is_shadow = true}},
};

/* For any type but a struct. */
static const named_type *find_named_type(glsl_type type) {
    static const named_type vectors[][4] = {
        [GLSL_VOID] = {{"void"}},
        [GLSL_FLOAT] = {{"float", 0x1406}, {"vec2", 0x8B50}, {"vec3", 0x8B51}, {"vec4", 0x8B52}},
        [GLSL_INT] = {{"int", 0x1404}, {"ivec2", 0x8B53}, {"ivec3", 0x8B54}, {"ivec4", 0x8B55}},
        [GLSL_BOOL] = {{"bool", 0x8B56}, {"bvec2", 0x8B57}, {"bvec3", 0x8B58}, {"bvec4", 0x8B59}},
        [GLSL_UINT] = {{"uint", 0x1405}, {"uvec2", 0x8DC6}, {"uvec3", 0x8DC7}, {"uvec4", 0x8DC8}},
    };
    static const named_type matrices[3][3] = {
        {{"mat2", 0x8B5A}, {"mat2x3", 0x8B65}, {"mat2x4", 0x8B66}},
        {{"mat3x2", 0x8B67}, {"mat3", 0x8B5B}, {"mat3x4", 0x8B68}},
        {{"mat4x2", 0x8B69}, {"mat4x3", 0x8B6A}, {"mat4", 0x8B5C}},
    };
    if (glsl_type_is_sampler(type)) {
        return &samplers[type.base].type;
    }
    return type.columns > 1 ? &matrices[type.columns - 2][type.rows - 2] : &vectors[type.base][type.rows - 1];
}

const char *glsl_type_name(glsl_type type) {
    if (type.structure) {
        return type.structure->name[0] ? type.structure->name : "struct";
    }
    return find_named_type(type)->name;
}

uint32_t glsl_type_gl_enum(glsl_type type) {
    return type.structure ? 0 : find_named_type(type)->gl_enum;
}

glsl_sampler_shape glsl_sampler_shape_of(glsl_type sampler) {
    return samplers[sampler.base].shape;
}

static int compare_with_field(const void *key, const void *item) {
    uint32_t offset = *(const uint32_t *)key;
    const glsl_field *field = item;
    return offset < field->offset ? -1 : offset - field->offset >= glsl_type_scalars(field->type);
}

glsl_base glsl_type_scalar_base(glsl_type type, uint32_t offset) {
    while (type.structure) {
        offset %= type.structure->scalars;
        const glsl_field *field = bsearch(&offset, type.structure->fields, type.structure->field_count,
                                          sizeof *field, compare_with_field);
        offset -= field->offset;
        type = field->type;
    }
    return (glsl_base)type.base;
}

unsigned glsl_fetch_habits(glsl_builtin_function function) {
    enum {
        PROJECTS = GLSL_FETCH_PROJECTS,
        TEXEL = GLSL_FETCH_TAKES_TEXEL,
        LEVEL = GLSL_FETCH_HAS_LEVEL,
        GRADIENTS = GLSL_FETCH_HAS_GRADIENTS,
        OFFSET = GLSL_FETCH_HAS_OFFSET
    };
    static const uint8_t habits[GLSL_FN_COUNT] = {
        [GLSL_FN_TEXTURE_2D_PROJ] = PROJECTS,
        [GLSL_FN_TEXTURE_2D_LOD] = LEVEL,
        [GLSL_FN_TEXTURE_2D_PROJ_LOD] = PROJECTS | LEVEL,
        [GLSL_FN_TEXTURE_CUBE_LOD] = LEVEL,
        [GLSL_FN_TEXTURE_2D_GRAD] = GRADIENTS,
        [GLSL_FN_TEXTURE_2D_PROJ_GRAD] = PROJECTS | GRADIENTS,
        [GLSL_FN_TEXTURE_CUBE_GRAD] = GRADIENTS,
        [GLSL_FN_TEXTURE_PROJ] = PROJECTS,
        [GLSL_FN_TEXTURE_OFFSET] = OFFSET,
        [GLSL_FN_TEXTURE_PROJ_OFFSET] = PROJECTS | OFFSET,
        [GLSL_FN_TEXTURE_LOD] = LEVEL,
        [GLSL_FN_TEXTURE_PROJ_LOD] = PROJECTS | LEVEL,
        [GLSL_FN_TEXTURE_LOD_OFFSET] = LEVEL | OFFSET,
        [GLSL_FN_TEXTURE_PROJ_LOD_OFFSET] = PROJECTS | LEVEL | OFFSET,
        [GLSL_FN_TEXTURE_GRAD] = GRADIENTS,
        [GLSL_FN_TEXTURE_PROJ_GRAD] = PROJECTS | GRADIENTS,
        [GLSL_FN_TEXTURE_GRAD_OFFSET] = GRADIENTS | OFFSET,
        [GLSL_FN_TEXTURE_PROJ_GRAD_OFFSET] = PROJECTS | GRADIENTS | OFFSET,
        [GLSL_FN_TEXEL_FETCH] = TEXEL | LEVEL,
        [GLSL_FN_TEXEL_FETCH_OFFSET] = TEXEL | LEVEL | OFFSET,
    };
    return habits[function];
}

const char *glsl_operator_text(glsl_operator op) {
    static const char *const texts[] = {
        [GLSL_NO_OPERATOR] = "",
        [GLSL_NEGATE] = "-",
        [GLSL_NOT] = "!",
        [GLSL_COMPLEMENT] = "~",
        [GLSL_PRE_INCREMENT] = "++",
        [GLSL_PRE_DECREMENT] = "--",
        [GLSL_POST_INCREMENT] = "++",
        [GLSL_POST_DECREMENT] = "--",
        [GLSL_ADD] = "+",
        [GLSL_SUBTRACT] = "-",
        [GLSL_MULTIPLY] = "*",
        [GLSL_DIVIDE] = "/",
        [GLSL_LESS] = "<",
        [GLSL_GREATER] = ">",
        [GLSL_LESS_EQUAL] = "<=",
        [GLSL_GREATER_EQUAL] = ">=",
        [GLSL_EQUAL] = "==",
        [GLSL_NOT_EQUAL] = "!=",
        [GLSL_AND] = "&&",
        [GLSL_OR] = "||",
        [GLSL_XOR] = "^^",
        [GLSL_REMAINDER] = "%",
        [GLSL_BIT_AND] = "&",
        [GLSL_BIT_OR] = "|",
        [GLSL_BIT_XOR] = "^",
        [GLSL_SHIFT_LEFT] = "<<",
        [GLSL_SHIFT_RIGHT] = ">>",
    };
    return texts[op];
}

const glsl_variable *glsl_root_variable(const glsl_expression *expression) {
    while (expression->kind == GLSL_INDEX || expression->kind == GLSL_FIELD ||
           expression->kind == GLSL_SWIZZLE) {
        expression = expression->operands[0];
    }
    return expression->kind == GLSL_VARIABLE ? expression->variable : NULL;
}

glsl_operator glsl_relation(glsl_builtin_function function) {
    static const glsl_operator operators[] = {GLSL_LESS,          GLSL_LESS_EQUAL, GLSL_GREATER,
                                              GLSL_GREATER_EQUAL, GLSL_EQUAL,      GLSL_NOT_EQUAL};
    return operators[function - GLSL_FN_LESS_THAN];
}

/* GLSL ES 1.00 section 5.4. */
bool glsl_next_source(glsl_source *source) {
    const glsl_expression *node = source->node;
    source->index = source->next++;
    if (source->index == glsl_type_scalars(node->type)) {
        return false;
    }
    glsl_type given = node->operands[source->operand]->type;
    if (node->type.columns > 1 && node->operand_count == 1 && (given.rows == 1 || given.columns > 1)) {
        /* One scalar goes on the diagonal, and one matrix is cut, or continued as the identity. */
        uint32_t column = source->index / node->type.rows;
        uint32_t row = source->index % node->type.rows;
        source->is_identity = given.rows == 1 ? row != column : column >= given.columns || row >= given.rows;
        source->identity = row == column ? 1.0f : 0.0f;
        source->offset = given.rows == 1 ? 0 : column * given.rows + row;
    } else if (source->index > 0 && source->offset + 1 < glsl_type_scalars(given)) {
        source->offset++;
    } else if (source->index > 0 && source->operand + 1 < node->operand_count) {
        source->operand++; /* Otherwise a lone scalar fills a vector. */
        source->offset = 0;
    }
    source->from = node->operands[source->operand]->type.base;
    source->to = node->type.structure ? source->from : node->type.base;
    return true;
}

const glsl_statement *glsl_find_label(const glsl_statement *statement, glsl_scalar value) {
    const glsl_statement *found = NULL;
    for (const glsl_statement *at = statement->body; at; at = at->next) {
        if (at->kind == GLSL_CASE && (at->expression ? at->expression->value->i == value.i : !found)) {
            found = at;
        }
    }
    return found;
}
