/*
 * The typed tree of a valid GLSL ES shader. It belongs to the glsl_shader (compile.h) and never changes,
 * so threads may share it. Names are resolved, overloads chosen and constants folded. There are no implicit
 * conversions in the language, so every conversion is a GLSL_CONSTRUCT node. What is marked "3.00" is never
 * in a shader of GLSL ES 1.00.
 */
#ifndef GLSL_TREE_H
#define GLSL_TREE_H

#include <glreel/glsl.h>

/* A shader past one of these is invalid, so a reader of the tree may recurse. No function calls itself. */
enum {
    GLSL_MAX_EXPRESSION_DEPTH = 256,        /* Nodes from the root of an expression to its deepest leaf. */
    GLSL_MAX_STATEMENT_DEPTH = 256,         /* Statements inside statements; each `else if` is one deeper. */
    GLSL_MAX_CALL_DEPTH = 256,              /* Functions in a chain of calls. */
    GLSL_MAX_STRUCT_DEPTH = 4,              /* Structs inside structs. */
    GLSL_MAX_PARAMETERS = 255,              /* Of one function. */
    GLSL_MAX_TYPE_SCALARS = 4 * 1024 * 1024 /* In one type, arrays included. */
};

/* Negative when `a` comes first, as qsort wants. */
int glsl_position_compare(reel_position a, reel_position b);

/* Types */

typedef enum glsl_base {
    GLSL_VOID,
    GLSL_FLOAT,
    GLSL_INT,
    GLSL_BOOL,
    GLSL_UINT, /* 3.00, like all samplers but the first two. */
    GLSL_SAMPLER_2D,
    GLSL_SAMPLER_CUBE,
    GLSL_SAMPLER_3D,
    GLSL_SAMPLER_2D_ARRAY,
    GLSL_INT_SAMPLER_2D,
    GLSL_INT_SAMPLER_CUBE,
    GLSL_INT_SAMPLER_3D,
    GLSL_INT_SAMPLER_2D_ARRAY,
    GLSL_UINT_SAMPLER_2D,
    GLSL_UINT_SAMPLER_CUBE,
    GLSL_UINT_SAMPLER_3D,
    GLSL_UINT_SAMPLER_2D_ARRAY,
    GLSL_SAMPLER_2D_SHADOW,
    GLSL_SAMPLER_CUBE_SHADOW,
    GLSL_SAMPLER_2D_ARRAY_SHADOW,
    GLSL_STRUCT
} glsl_base;

typedef enum glsl_precision {
    GLSL_NO_PRECISION, /* Of bools, structs, literals and what is computed from literals alone. */
    GLSL_LOWP,
    GLSL_MEDIUMP,
    GLSL_HIGHP
} glsl_precision;

/* Passed by value. `float` is 1 row by 1 column, `vec3` 3 by 1, `mat2x3` 3 by 2; all others are 1 by 1. */
typedef struct glsl_type {
    uint8_t base;      /* A glsl_base. */
    uint8_t precision; /* A glsl_precision, with the default precision applied. */
    uint8_t rows;
    uint8_t columns;
    uint32_t array_size;                 /* 0 when it is not an array. Arrays have one dimension. */
    const struct glsl_struct *structure; /* For GLSL_STRUCT. Equal types have the same pointer. */
} glsl_type;

typedef struct glsl_field {
    const char *name;
    glsl_type type;
    uint32_t offset;   /* Scalars before it in the struct. */
    bool is_row_major; /* For a member of a block, and the matrices inside it. */
} glsl_field;

typedef struct glsl_struct {
    const char *name; /* "" for a struct without one. */
    const glsl_field *fields;
    uint32_t field_count;
    uint32_t scalars;
    uint32_t samplers; /* At any depth, like has_array. */
    uint32_t index;    /* In glsl_shader.structs; UINT32_MAX for gl_DepthRangeParameters. */
    uint8_t depth;     /* 1 when no field is a struct. */
    bool is_global;
    bool has_array;
    bool is_block; /* 3.00: the members of a uniform block, whose name it has. */
} glsl_struct;

/*
 * A value is a flat run of these: a matrix column by column, a struct field by field, an array element by
 * element. A sampler counts as one scalar.
 */
typedef union glsl_scalar {
    float f;
    int32_t i; /* An int, or a bool as 0 or 1. */
    uint32_t u;
} glsl_scalar;

/* The array's size, or 1 when it is not an array. */
static inline uint32_t glsl_type_elements(glsl_type type) {
    return type.array_size ? type.array_size : 1;
}

static inline uint32_t glsl_type_scalars(glsl_type type) {
    uint32_t each = type.structure ? type.structure->scalars : (uint32_t)type.rows * type.columns;
    return type.array_size ? each * type.array_size : each;
}

static inline bool glsl_type_is_integer(glsl_type type) {
    return type.base == GLSL_INT || type.base == GLSL_UINT;
}

static inline bool glsl_type_is_sampler(glsl_type type) {
    return type.base >= GLSL_SAMPLER_2D && type.base < GLSL_STRUCT;
}

/* What a sampler's type says about its texture. */
typedef struct glsl_sampler_shape {
    uint8_t texel_base; /* GLSL_FLOAT, GLSL_INT or GLSL_UINT. */
    uint8_t dimensions; /* 2, or 3 for a cube or a volume. A layer does not count. */
    bool is_cube;
    bool is_array;
    bool is_shadow;
} glsl_sampler_shape;

glsl_sampler_shape glsl_sampler_shape_of(glsl_type sampler);

/* A block's instance, or an array of them. */
static inline bool glsl_is_block(glsl_type type) {
    return type.structure && type.structure->is_block;
}

static inline bool glsl_has_array(glsl_type type) {
    return type.array_size || (type.structure && type.structure->has_array);
}

static inline uint32_t glsl_type_samplers(glsl_type type) {
    uint32_t each = type.structure ? type.structure->samplers : glsl_type_is_sampler(type);
    return each * glsl_type_elements(type);
}

/* What indexing gives: an array's element, a matrix's column or a vector's component. */
static inline glsl_type glsl_type_element(glsl_type type) {
    if (type.array_size) {
        type.array_size = 0;
    } else if (type.columns > 1) {
        type.columns = 1;
    } else {
        type.rows = 1;
    }
    return type;
}

/* How many things indexing can give. */
static inline uint32_t glsl_type_length(glsl_type type) {
    if (type.array_size) {
        return type.array_size;
    }
    return type.columns > 1 ? type.columns : type.rows;
}

/* Ignores precision. */
static inline bool glsl_type_equal(glsl_type a, glsl_type b) {
    return a.base == b.base && a.rows == b.rows && a.columns == b.columns && a.array_size == b.array_size &&
           a.structure == b.structure;
}

/* Like "vec3" or a struct's name, without the array size. */
const char *glsl_type_name(glsl_type type);

/* The GL enum that getActiveUniform gives, like GL_FLOAT_VEC3; 0 for void and structs. */
uint32_t glsl_type_gl_enum(glsl_type type);

/* A double holds every integer and every float exactly. */
static inline double glsl_scalar_number(glsl_scalar scalar, glsl_base base) {
    if (base == GLSL_FLOAT) {
        return scalar.f;
    }
    return base == GLSL_UINT ? (double)scalar.u : (double)scalar.i;
}

/* The base type of the scalar at `offset` in a value of this type. */
glsl_base glsl_type_scalar_base(glsl_type type, uint32_t offset);

/* Variables */

typedef enum glsl_storage {
    GLSL_LOCAL,
    GLSL_GLOBAL,
    GLSL_CONST, /* Local or global; `value` is set. */
    GLSL_ATTRIBUTE,
    GLSL_UNIFORM,
    GLSL_VARYING,         /* Written by a vertex shader, read by a fragment shader. */
    GLSL_BLOCK_UNIFORM,   /* 3.00: a block's instance, or a member of a block that has none. */
    GLSL_FRAGMENT_OUTPUT, /* 3.00 */
    GLSL_PARAMETER_IN,    /* `const in` too. */
    GLSL_PARAMETER_OUT,
    GLSL_PARAMETER_INOUT,
    GLSL_BUILTIN_INPUT,  /* Like gl_FragCoord and gl_VertexID. */
    GLSL_BUILTIN_OUTPUT, /* Like gl_Position and gl_FragColor. */
    GLSL_BUILTIN_UNIFORM /* gl_DepthRange, gl_DrawID, gl_NumSamples. */
} glsl_storage;

/* The gl_Max... constants are not here: they appear in the tree as GLSL_LITERAL. */
typedef enum glsl_builtin_variable {
    GLSL_USER_VARIABLE,
    GLSL_POSITION,
    GLSL_POINT_SIZE,
    GLSL_DRAW_ID,
    GLSL_DEPTH_RANGE, /* A struct of near, far and diff. */
    GLSL_FRAG_COORD,
    GLSL_FRONT_FACING,
    GLSL_POINT_COORD,
    GLSL_FRAG_COLOR,
    GLSL_FRAG_DATA,
    GLSL_FRAG_DEPTH,
    GLSL_SECONDARY_FRAG_COLOR,
    GLSL_SECONDARY_FRAG_DATA,
    /* 3.00 */
    GLSL_VERTEX_ID,
    GLSL_INSTANCE_ID,
    GLSL_CLIP_DISTANCE,
    GLSL_CULL_DISTANCE,
    GLSL_VIEW_ID,
    GLSL_SAMPLE_ID,
    GLSL_SAMPLE_POSITION,
    GLSL_SAMPLE_MASK_IN,
    GLSL_SAMPLE_MASK,
    GLSL_NUM_SAMPLES,
    GLSL_BUILTIN_VARIABLE_COUNT
} glsl_builtin_variable;

typedef enum glsl_interpolation {
    GLSL_SMOOTH,
    GLSL_FLAT,
    GLSL_NOPERSPECTIVE
} glsl_interpolation;

/* Where in a pixel a varying is read. */
typedef enum glsl_sampling {
    GLSL_AT_CENTER,
    GLSL_AT_CENTROID,
    GLSL_AT_SAMPLE
} glsl_sampling;

typedef struct glsl_variable {
    const char *name; /* "" for a parameter without one. */
    glsl_type type;
    glsl_storage storage;
    glsl_builtin_variable builtin;
    uint32_t index;           /* In glsl_shader.variables: dense, for side tables. */
    reel_position position;   /* Of its name in the declaration; of the first use for a built-in. */
    const glsl_scalar *value; /* For GLSL_CONST. */
    int32_t location;         /* From layout(location), or -1. */
    uint8_t blend_index;      /* From layout(index). */
    uint8_t interpolation;    /* A glsl_interpolation. */
    uint8_t sampling;         /* A glsl_sampling. */
    bool is_invariant;
    bool is_loop_index; /* Of a loop under Appendix A, whose body never writes it. */
    bool is_used;       /* Static use: some expression names it, reachable or not. */
    bool is_active;     /* Named in a global's initialiser or a function that main reaches. */
    bool is_written;    /* Assigned, stepped or passed as `out` somewhere; an initialiser does not count. */
} glsl_variable;

/* 3.00 */
typedef struct glsl_block_declaration {
    const glsl_struct *members;
    const glsl_variable *instance; /* NULL when it has none. */
    uint32_t first_variable;       /* In glsl_shader.variables: the instance, or else a run of the members. */
    bool is_row_major;             /* For the members that do not say. */
    bool is_active;                /* Like a variable. */
} glsl_block_declaration;

/* The user's or a built-in one, like an input or an output. Those in blocks do not count. */
static inline bool glsl_is_uniform(const glsl_variable *variable) {
    return variable->storage == GLSL_UNIFORM || variable->storage == GLSL_BUILTIN_UNIFORM;
}

static inline bool glsl_is_any_uniform(const glsl_variable *variable) {
    return glsl_is_uniform(variable) || variable->storage == GLSL_BLOCK_UNIFORM;
}

/* Whether each vertex or fragment is given its own value of it. */
static inline bool glsl_is_input(const glsl_variable *variable, reel_stage stage) {
    return variable->storage == GLSL_ATTRIBUTE || variable->storage == GLSL_BUILTIN_INPUT ||
           (variable->storage == GLSL_VARYING && stage == REEL_FRAGMENT);
}

static inline bool glsl_is_output(const glsl_variable *variable, reel_stage stage) {
    return variable->storage == GLSL_BUILTIN_OUTPUT || variable->storage == GLSL_FRAGMENT_OUTPUT ||
           (variable->storage == GLSL_VARYING && stage == REEL_VERTEX);
}

/* Expressions */

typedef enum glsl_builtin_function {
    GLSL_FN_RADIANS,
    GLSL_FN_DEGREES,
    GLSL_FN_SIN,
    GLSL_FN_COS,
    GLSL_FN_TAN,
    GLSL_FN_ASIN,
    GLSL_FN_ACOS,
    GLSL_FN_ATAN, /* One operand, or two: y and x. */
    GLSL_FN_POW,
    GLSL_FN_EXP,
    GLSL_FN_LOG,
    GLSL_FN_EXP2,
    GLSL_FN_LOG2,
    GLSL_FN_SQRT,
    GLSL_FN_INVERSESQRT,
    GLSL_FN_ABS,
    GLSL_FN_SIGN,
    GLSL_FN_FLOOR,
    GLSL_FN_CEIL,
    GLSL_FN_FRACT,
    GLSL_FN_MOD, /* From here to smoothstep, some operands may be scalars beside vectors. */
    GLSL_FN_MIN,
    GLSL_FN_MAX,
    GLSL_FN_CLAMP,
    GLSL_FN_MIX,
    GLSL_FN_STEP,
    GLSL_FN_SMOOTHSTEP,
    GLSL_FN_LENGTH,
    GLSL_FN_DISTANCE,
    GLSL_FN_DOT,
    GLSL_FN_CROSS,
    GLSL_FN_NORMALIZE,
    GLSL_FN_FACEFORWARD,
    GLSL_FN_REFLECT,
    GLSL_FN_REFRACT,
    GLSL_FN_MATRIX_COMP_MULT,
    GLSL_FN_LESS_THAN,
    GLSL_FN_LESS_THAN_EQUAL,
    GLSL_FN_GREATER_THAN,
    GLSL_FN_GREATER_THAN_EQUAL,
    GLSL_FN_EQUAL,
    GLSL_FN_NOT_EQUAL,
    GLSL_FN_ANY,
    GLSL_FN_ALL,
    GLSL_FN_NOT,
    GLSL_FN_DFDX,
    GLSL_FN_DFDY,
    GLSL_FN_FWIDTH,
    /* 3.00, up to the fetches. */
    GLSL_FN_SINH,
    GLSL_FN_COSH,
    GLSL_FN_TANH,
    GLSL_FN_ASINH,
    GLSL_FN_ACOSH,
    GLSL_FN_ATANH,
    GLSL_FN_TRUNC,
    GLSL_FN_ROUND,
    GLSL_FN_ROUND_EVEN,
    GLSL_FN_MODF,
    GLSL_FN_ISNAN,
    GLSL_FN_ISINF,
    GLSL_FN_FLOAT_BITS_TO_INT,
    GLSL_FN_FLOAT_BITS_TO_UINT,
    GLSL_FN_INT_BITS_TO_FLOAT,
    GLSL_FN_UINT_BITS_TO_FLOAT,
    GLSL_FN_UNPACK_SNORM,
    GLSL_FN_UNPACK_UNORM,
    GLSL_FN_UNPACK_HALF,
    GLSL_FN_PACK_SNORM,
    GLSL_FN_PACK_UNORM,
    GLSL_FN_PACK_HALF,
    GLSL_FN_OUTER_PRODUCT,
    GLSL_FN_TRANSPOSE,
    GLSL_FN_DETERMINANT,
    GLSL_FN_INVERSE,
    GLSL_FN_INTERPOLATE_AT_CENTROID,
    GLSL_FN_INTERPOLATE_AT_SAMPLE,
    GLSL_FN_INTERPOLATE_AT_OFFSET,
    /* Fetches: sampler, coordinate, then the rest. Proj takes a vec3 or a vec4 and divides by the last. */
    GLSL_FN_TEXTURE_2D, /* These three may have a third operand, the bias, in a fragment shader. */
    GLSL_FN_TEXTURE_2D_PROJ,
    GLSL_FN_TEXTURE_CUBE,
    GLSL_FN_TEXTURE_2D_LOD, /* These three are spelled with EXT in a fragment shader. */
    GLSL_FN_TEXTURE_2D_PROJ_LOD,
    GLSL_FN_TEXTURE_CUBE_LOD,
    GLSL_FN_TEXTURE_2D_GRAD, /* These three are always spelled with EXT. */
    GLSL_FN_TEXTURE_2D_PROJ_GRAD,
    GLSL_FN_TEXTURE_CUBE_GRAD,
    /* 3.00 has these fetches in place of those above. The sampler's type decides the rest. */
    GLSL_FN_TEXTURE,
    GLSL_FN_TEXTURE_PROJ,
    GLSL_FN_TEXTURE_OFFSET,
    GLSL_FN_TEXTURE_PROJ_OFFSET,
    GLSL_FN_TEXTURE_LOD,
    GLSL_FN_TEXTURE_PROJ_LOD,
    GLSL_FN_TEXTURE_LOD_OFFSET,
    GLSL_FN_TEXTURE_PROJ_LOD_OFFSET,
    GLSL_FN_TEXTURE_GRAD,
    GLSL_FN_TEXTURE_PROJ_GRAD,
    GLSL_FN_TEXTURE_GRAD_OFFSET,
    GLSL_FN_TEXTURE_PROJ_GRAD_OFFSET,
    GLSL_FN_TEXEL_FETCH,
    GLSL_FN_TEXEL_FETCH_OFFSET,
    GLSL_FN_TEXTURE_SIZE,
    GLSL_FN_COUNT
} glsl_builtin_function;

/* As a shader of that stage spells it. */
const char *glsl_builtin_function_name(glsl_builtin_function function, reel_stage stage);

static inline bool glsl_is_fetch(glsl_builtin_function function) {
    return function >= GLSL_FN_TEXTURE_2D;
}

/* Any of those but textureSize. */
static inline bool glsl_reads_texels(glsl_builtin_function function) {
    return glsl_is_fetch(function) && function != GLSL_FN_TEXTURE_SIZE;
}

/* What a fetch does with its coordinate, and the operands that follow it, in their order. A bias is last. */
enum {
    GLSL_FETCH_PROJECTS = 1 << 0,
    GLSL_FETCH_TAKES_TEXEL = 1 << 1, /* Its coordinates and its level are integers. */
    GLSL_FETCH_HAS_LEVEL = 1 << 2,
    GLSL_FETCH_HAS_GRADIENTS = 1 << 3,
    GLSL_FETCH_HAS_OFFSET = 1 << 4
};

/* 0 for any other function. */
unsigned glsl_fetch_habits(glsl_builtin_function function);

static inline bool glsl_is_explicit_lod_fetch(glsl_builtin_function function) {
    return glsl_fetch_habits(function) & (GLSL_FETCH_HAS_LEVEL | GLSL_FETCH_HAS_GRADIENTS);
}

static inline bool glsl_is_derivative(glsl_builtin_function function) {
    return function >= GLSL_FN_DFDX && function <= GLSL_FN_FWIDTH;
}

/* A bit cast, or a function that packs or unpacks. */
static inline bool glsl_works_on_bits(glsl_builtin_function function) {
    return function >= GLSL_FN_FLOAT_BITS_TO_INT && function <= GLSL_FN_PACK_HALF;
}

static inline bool glsl_is_interpolation(glsl_builtin_function function) {
    return function >= GLSL_FN_INTERPOLATE_AT_CENTROID && function <= GLSL_FN_INTERPOLATE_AT_OFFSET;
}

typedef enum glsl_operator {
    GLSL_NO_OPERATOR,
    /* GLSL_UNARY. A unary plus is a GLSL_CONSTRUCT of its operand's type, with GLSL_ADD in `op`. */
    GLSL_NEGATE,
    GLSL_NOT,
    GLSL_COMPLEMENT, /* 3.00 */
    GLSL_PRE_INCREMENT,
    GLSL_PRE_DECREMENT,
    GLSL_POST_INCREMENT,
    GLSL_POST_DECREMENT,
    /* GLSL_BINARY, and the first four for GLSL_ASSIGN. Either side of those four may be a scalar. */
    GLSL_ADD,
    GLSL_SUBTRACT,
    GLSL_MULTIPLY, /* Linear algebra when one side is a matrix and the other is not a scalar. */
    GLSL_DIVIDE,
    GLSL_LESS, /* These four compare scalars. */
    GLSL_GREATER,
    GLSL_LESS_EQUAL,
    GLSL_GREATER_EQUAL,
    GLSL_EQUAL, /* These two compare whole values, structs too, and give one bool. */
    GLSL_NOT_EQUAL,
    GLSL_AND, /* These two skip the right side when the left decides. */
    GLSL_OR,
    GLSL_XOR,
    /* 3.00: GLSL_BINARY and GLSL_ASSIGN, on integers. */
    GLSL_REMAINDER,
    GLSL_BIT_AND,
    GLSL_BIT_OR,
    GLSL_BIT_XOR,
    GLSL_SHIFT_LEFT,
    GLSL_SHIFT_RIGHT
} glsl_operator;

/* `%` or an operator on bits. */
static inline bool glsl_is_integer_operator(glsl_operator op) {
    return op == GLSL_COMPLEMENT || op >= GLSL_REMAINDER;
}

/* Like "+" or "++". */
const char *glsl_operator_text(glsl_operator op);

typedef enum glsl_expression_kind {
    GLSL_LITERAL,      /* `value`. */
    GLSL_VARIABLE,     /* `variable`. */
    GLSL_INDEX,        /* operands[0][operands[1]]. A constant index is in range; clamp any other. */
    GLSL_FIELD,        /* Field number `field` of operands[0]. */
    GLSL_SWIZZLE,      /* The first type.rows entries of `swizzle` pick components of operands[0]. */
    GLSL_UNARY,        /* `op` on operands[0]. */
    GLSL_BINARY,       /* operands[0] `op` operands[1]. */
    GLSL_ASSIGN,       /* operands[0] `op`= operands[1]; GLSL_NO_OPERATOR for a plain `=`. */
    GLSL_CONDITIONAL,  /* operands[0] ? operands[1] : operands[2]. */
    GLSL_SEQUENCE,     /* operands[0], operands[1]. */
    GLSL_CONSTRUCT,    /* `type`(operands...), by the language's rules for scalars and matrices. */
    GLSL_BUILTIN_CALL, /* `builtin`(operands...). */
    GLSL_CALL          /* `function`(operands...). */
} glsl_expression_kind;

/* What is assigned to is a GLSL_VARIABLE under any number of index, field and swizzle nodes. */
typedef struct glsl_expression {
    glsl_expression_kind kind;
    reel_position position; /* Of the operator, or of the name. */
    uint32_t size;          /* The parser's: its share of glsl_shader.inlined_size, unless it has a value. */
    glsl_type type;
    /*
     * The folded value, or NULL. Look here first: when it is set the node has no side effect and the operands
     * can be ignored. It is set for every constant expression, and for a few others like `true ? 1.0 : x`.
     */
    const glsl_scalar *value;
    const struct glsl_expression *const *operands;
    uint32_t operand_count;
    uint16_t depth;            /* 1 for a leaf. */
    bool is_constant;          /* A constant expression, as the language defines them. */
    bool has_side_effects : 1; /* It assigns, steps or calls a user function somewhere inside. */
    bool is_arithmetic : 1;    /* It has no index, `?:`, fetch or call of a user function anywhere inside. */
    union {
        const glsl_variable *variable;
        const struct glsl_function *function; /* Has a body if main reaches the call. */
        glsl_builtin_function builtin;
        glsl_operator op;
        uint32_t field;
        uint8_t swizzle[4];
    };
} glsl_expression;

/* The variable under a chain of indices, fields and swizzles, or NULL when something else is there. */
const glsl_variable *glsl_root_variable(const glsl_expression *expression);

/* For a constant index on an array's constructor without side effects: the argument that it gives. Or NULL.
 */
static inline const glsl_expression *glsl_picked_argument(const glsl_expression *node) {
    if (node->kind != GLSL_INDEX || !node->operands[1]->value || node->has_side_effects) {
        return NULL;
    }
    const glsl_expression *array = node->operands[0];
    return array->kind == GLSL_CONSTRUCT && array->type.array_size
               ? array->operands[node->operands[1]->value->i]
               : NULL;
}

/* Where one scalar of a GLSL_CONSTRUCT comes from. */
typedef struct glsl_source {
    const glsl_expression *node;
    uint32_t next;    /* Counts the steps. */
    uint32_t index;   /* Of the scalar, which is... */
    uint32_t operand; /* ...scalar `offset` of this operand, converted from `from` to `to`... */
    uint32_t offset;
    glsl_base from;
    glsl_base to;
    bool is_identity; /* ...or else this float, which continues a matrix. */
    float identity;
} glsl_source;

/* Steps through the scalars of `node`, from a source that has nothing else set. False after the last. */
bool glsl_next_source(glsl_source *source);

/* Whether `left` `op` `right` is a product of linear algebra, rather than one for each component. */
static inline bool glsl_is_matrix_product(glsl_operator op, glsl_type left, glsl_type right) {
    return op == GLSL_MULTIPLY && left.rows > 1 && right.rows > 1 && (left.columns > 1 || right.columns > 1);
}

/* The operator of a function from lessThan to notEqual. */
glsl_operator glsl_relation(glsl_builtin_function function);

/* Statements */

/* for (`init`; `condition`; `step`). Any of them may be NULL, except under Appendix A. A `while` has only a
 * condition. A variable that the condition declares is at the end of `init`, and the condition assigns it. */
typedef struct glsl_loop {
    const struct glsl_statement *init; /* The first of a list. */
    const glsl_expression *condition;
    const glsl_expression *step;
    bool is_counted;         /* It has the form of Appendix A, as every loop in 1.00 has: see counter.h. */
    bool is_while;           /* 3.00 */
    bool tests_last;         /* 3.00: a `do`. */
    uint32_t continue_count; /* Its own. */
} glsl_loop;

typedef enum glsl_statement_kind {
    GLSL_BLOCK,       /* `body` is the first of a list, or NULL. An empty statement is an empty block. */
    GLSL_DECLARATION, /* One `variable`, and its initialiser in `expression`; with NULL it starts as zeros. */
    GLSL_EXPRESSION,  /* `expression`. */
    GLSL_IF,          /* if (`expression`) `body` else `otherwise`, which may be NULL. */
    GLSL_LOOP,        /* `loop` around `body`. */
    GLSL_SWITCH, /* 3.00: on `expression`. `body` is the first of a list, which starts with a GLSL_CASE. */
    GLSL_CASE,   /* Directly in a switch: a label with a constant `expression`, or NULL for the default. */
    GLSL_RETURN, /* `expression`, or NULL. */
    GLSL_BREAK,
    GLSL_CONTINUE,
    GLSL_DISCARD
} glsl_statement_kind;

/* The `body` and `otherwise` of an `if` or a loop are single statements, whose `next` is NULL. */
typedef struct glsl_statement {
    glsl_statement_kind kind;
    reel_position position; /* Of its first token; of the name for a declaration. */
    const struct glsl_statement *next;
    const glsl_expression *expression;
    const struct glsl_statement *body;
    const struct glsl_statement *otherwise;
    const glsl_variable *variable;
    const glsl_loop *loop;
} glsl_statement;

/* The GLSL_CASE that a GLSL_SWITCH jumps to for this value, or NULL. */
const glsl_statement *glsl_find_label(const glsl_statement *statement, glsl_scalar value);

typedef struct glsl_function {
    const char *name;
    glsl_type result;
    const glsl_variable *const *parameters;
    uint32_t parameter_count;
    uint32_t index; /* In glsl_shader.functions. */
    reel_position position;
    const glsl_statement *body; /* A GLSL_BLOCK; NULL if only declared. It may end without a return. */
    bool is_reachable;          /* It is main, or a reachable function calls it, in dead code or not. */
} glsl_function;

#endif
