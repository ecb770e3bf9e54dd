/* One shader as ARB assembly: its text and instructions, what it uses, and its bindings. See docs/arb.md. */
#ifndef GLREEL_ARB_PROGRAM_H
#define GLREEL_ARB_PROGRAM_H

#include <glreel/glsl.h>

typedef enum reel_arb_resource {
    REEL_ARB_INSTRUCTIONS, /* Without END, as cgc counts. */
    REEL_ARB_ALU_INSTRUCTIONS,
    REEL_ARB_TEXTURE_INSTRUCTIONS, /* KIL is one. */
    REEL_ARB_INDIRECTIONS,
    REEL_ARB_TEMPORARIES,
    REEL_ARB_PARAMETERS, /* Local parameters and constants. */
    REEL_ARB_LOCAL_PARAMETERS,
    REEL_ARB_ATTRIBUTES,
    REEL_ARB_ADDRESS_REGISTERS,
    REEL_ARB_TEXTURE_COORDINATES,
    REEL_ARB_TEXTURE_UNITS,
    REEL_ARB_DRAW_BUFFERS,
    REEL_ARB_RESOURCE_COUNT
} reel_arb_resource;

/* Both what a program uses and a set of limits. */
typedef struct reel_arb_counts {
    uint32_t of[REEL_ARB_RESOURCE_COUNT];
} reel_arb_counts;

#define REEL_ARB_UNLIMITED UINT32_MAX

/* A word for JSON and options, like "alu". */
REEL_API const char *reel_arb_resource_name(reel_arb_resource resource);

/* For a sentence, in the plural: "ALU instructions". */
REEL_API const char *reel_arb_resource_label(reel_arb_resource resource);

/* What the specifications promise. A resource that the stage does not have is REEL_ARB_UNLIMITED. */
REEL_API reel_arb_counts reel_arb_minimum_limits(reel_stage stage);

/* Bit n is set when resource n is past its limit, so 0 means that the program fits. */
REEL_API uint32_t reel_arb_exceeded(const reel_arb_counts *used, const reel_arb_counts *limits);

typedef enum reel_arb_feature {
    REEL_ARB_DERIVATIVES,
    REEL_ARB_EXPLICIT_LOD,
    REEL_ARB_VERTEX_FETCH,
    REEL_ARB_FRONT_FACING,
    REEL_ARB_DUAL_SOURCE,
    REEL_ARB_UNBOUNDED_LOOP,
    REEL_ARB_TOO_LARGE,
    /* Only GLSL ES 3.00 needs the rest. */
    REEL_ARB_INTEGERS,
    REEL_ARB_TEXEL_ACCESS,
    REEL_ARB_SAMPLER_TYPE,
    REEL_ARB_VERTEX_ID,
    REEL_ARB_INTERPOLATION,
    REEL_ARB_NAN_TEST,
    REEL_ARB_TRANSFORM_FEEDBACK,
    REEL_ARB_CLIP_DISTANCE,
    REEL_ARB_MULTIVIEW,
    REEL_ARB_FEATURE_COUNT
} reel_arb_feature;

/* The features that a back end may add to ARB, as bits. The text has them as NVIDIA's options spell them. */
enum {
    REEL_ARB_OPTIONAL_FEATURES =
        1 << REEL_ARB_DERIVATIVES | 1 << REEL_ARB_VERTEX_FETCH | 1 << REEL_ARB_FRONT_FACING
};

/* A word for JSON and tables, like "explicit_lod". */
REEL_API const char *reel_arb_feature_name(reel_arb_feature feature);

/* A place where the shader needs something that ARB lacks. Uses that no output depends on do not count. */
typedef struct reel_arb_obstacle {
    reel_arb_feature feature;
    reel_position position;
    bool substituted;    /* Otherwise it blocks the shader. */
    const char *message; /* One line: what is there, and what became of it or what to do. */
} reel_arb_obstacle;

typedef enum reel_arb_binding_kind {
    REEL_ARB_ATTRIBUTE, /* vertex.attrib[index] */
    REEL_ARB_UNIFORM,   /* program.local[index] */
    REEL_ARB_SAMPLER,   /* texture[index] */
    REEL_ARB_VARYING    /* result.texcoord[index] or fragment.texcoord[index] */
} reel_arb_binding_kind;

enum {
    REEL_ARB_NO_LANE = 0xFF
};

/* Never a struct. */
typedef struct reel_arb_type {
    const char *name; /* Like "vec3". */
    uint32_t scalar; /* The GL enum FLOAT, INT, UNSIGNED_INT, BOOL, SAMPLER_2D, SAMPLER_CUBE or SAMPLER_3D. */
    uint8_t rows;
    uint8_t columns;
    uint32_t array_size; /* 0 when it is not an array. */
} reel_arb_type;

/*
 * Where the application's data goes. An attribute or a uniform takes one register for each vector or matrix
 * column, from its x component on, and booleans and integers are passed as floats. A varying has a binding
 * for each of its vectors. What the program does not read has no binding. A member of a uniform block is a
 * uniform, named like "Block[1].member" if the block has an instance name.
 */
typedef struct reel_arb_binding {
    reel_arb_binding_kind kind;
    const char *name; /* Like "light[1].color", without the subscript of a last array. */
    reel_arb_type type;
    uint32_t element; /* The first array element that is bound; for a varying, which of its vectors. */
    uint32_t count;   /* Elements. */
    uint32_t index;   /* The first register or unit. */
    bool by_rows;     /* The registers of this uniform matrix hold its rows instead of its columns. */
    uint8_t lanes[4]; /* For a varying: where each component goes, 0 for x to 3 for w, or REEL_ARB_NO_LANE. */
} reel_arb_binding;

/* The varying of this name is bound when the shader reads it. Its coordinate set needs COORD_REPLACE. */
#define REEL_ARB_POINT_COORD_NAME "gl_PointCoord"

enum {
    REEL_ARB_MAX_OPCODES = 48
};

/*
 * The instructions that the compiler uses. a, b and c are the sources. One that computes a single number puts
 * it in every component.
 */
typedef enum reel_arb_opcode {
    REEL_ARB_ABS,
    REEL_ARB_ADD,
    REEL_ARB_ARL, /* The address is floor(a.x). Vertex programs only. */
    REEL_ARB_CMP, /* a < 0 ? b : c. Fragment programs only, as are COS, KIL, LRP, SIN, TEX, TXB and TXP. */
    REEL_ARB_COS, /* Of a.x, as are EX2, LG2, RCP, RSQ and SIN. */
    REEL_ARB_DP3,
    REEL_ARB_DP4,
    REEL_ARB_DPH, /* DP3 plus b.w. */
    REEL_ARB_EX2,
    REEL_ARB_FLR,
    REEL_ARB_FRC,
    REEL_ARB_KIL, /* Discards the fragment if any component of a is below 0. */
    REEL_ARB_LG2,
    REEL_ARB_LRP, /* a * b + (1 - a) * c */
    REEL_ARB_MAD,
    REEL_ARB_MAX,
    REEL_ARB_MIN, /* It must give a where b is NaN, since branches in vertex programs rely on that. */
    REEL_ARB_MOV,
    REEL_ARB_MUL,
    REEL_ARB_POW, /* a.x to the power b.x. */
    REEL_ARB_RCP,
    REEL_ARB_RSQ, /* Of the absolute value. */
    REEL_ARB_SGE,
    REEL_ARB_SIN,
    REEL_ARB_SLT,
    REEL_ARB_SWZ, /* A MOV whose source may pick 0 and 1, and negate single components. */
    REEL_ARB_TEX,
    REEL_ARB_TXB, /* Adds a.w to the level of detail. */
    REEL_ARB_TXP, /* Divides the coordinates by a.w. */
    REEL_ARB_XPD, /* Its w is never written. */

    /* These are not ARB's, and come only with an optional feature. */
    REEL_ARB_DDX, /* Derivatives: how much a grows from one pixel to the next on the right. */
    REEL_ARB_DDY, /* Likewise, upwards. */
    REEL_ARB_TXL, /* Vertex fetch: a.w is the level of detail. */
    REEL_ARB_OPCODE_COUNT
} reel_arb_opcode;

/* Like "MAD". NULL past the last. */
REEL_API const char *reel_arb_opcode_name(unsigned opcode);

/* The sets of registers. A register has four floats. Where no index is named, it is 0. */
typedef enum reel_arb_file {
    REEL_ARB_FILE_NONE,        /* The destination of KIL. */
    REEL_ARB_FILE_TEMPORARY,   /* Rn */
    REEL_ARB_FILE_LOCAL,       /* program.local[n] */
    REEL_ARB_FILE_CONSTANT,    /* The shader's constants[n]. */
    REEL_ARB_FILE_ADDRESS,     /* A0.x, the destination of ARL. */
    REEL_ARB_FILE_ATTRIBUTE,   /* vertex.attrib[n] */
    REEL_ARB_FILE_POSITION,    /* result.position, in clip space; or fragment.position: x, y, depth, 1 / w. */
    REEL_ARB_FILE_POINT_SIZE,  /* result.pointsize, in x. */
    REEL_ARB_FILE_TEXCOORD,    /* result.texcoord[n] or fragment.texcoord[n] */
    REEL_ARB_FILE_POINT_COORD, /* gl_PointCoord in x and y. The text has its binding's coordinate set. */
    REEL_ARB_FILE_COLOR,  /* result.color[n]. If the program has only one, it goes to every draw buffer. */
    REEL_ARB_FILE_DEPTH,  /* result.depth, in z. */
    REEL_ARB_FILE_FACING, /* fragment.facing, an optional feature: x is 1 for a front face, or else -1. */
    REEL_ARB_FILE_COUNT
} reel_arb_file;

/* In a swizzle, after 0 for x to 3 for w. */
enum {
    REEL_ARB_SWIZZLE_ZERO = 4,
    REEL_ARB_SWIZZLE_ONE = 5
};

typedef struct reel_arb_source {
    reel_arb_file file;
    uint32_t index;
    uint8_t swizzle[4];
    uint8_t negated;  /* Bit n: component n, after the swizzle. */
    bool is_relative; /* A local: the address is added to the index. A NaN can take the sum out of range. */
} reel_arb_source;

typedef struct reel_arb_destination {
    reel_arb_file file;
    uint32_t index;
    uint8_t mask;  /* Bit n: component n is written. */
    bool saturate; /* Clamps to the range from 0 to 1. */
} reel_arb_destination;

/* All sources are read before the destination is written. */
typedef struct reel_arb_instruction {
    reel_arb_opcode opcode;
    reel_arb_destination destination;
    reel_arb_source sources[3];
    uint32_t source_count;
    uint32_t texture_unit;
    uint32_t texture_target; /* In a fetch, TEXTURE_2D, TEXTURE_CUBE_MAP or TEXTURE_3D. Otherwise 0. */
} reel_arb_instruction;

typedef struct reel_arb_shader {
    reel_stage stage;
    bool compiled;                      /* False when an obstacle has no substitute. */
    const reel_arb_obstacle *obstacles; /* In order of position. */
    size_t obstacle_count;

    /* The rest is for compiled shaders only. */
    const char *text;
    reel_arb_counts counts;
    uint32_t features;                      /* The optional ones that it uses. */
    uint32_t opcodes[REEL_ARB_MAX_OPCODES]; /* How often each is used. */
    const reel_arb_binding *bindings;
    size_t binding_count;

    /* The same program as the text, without END. */
    const reel_arb_instruction *instructions;
    size_t instruction_count;
    const float (*constants)[4];
    size_t constant_count;
} reel_arb_shader;

#endif
