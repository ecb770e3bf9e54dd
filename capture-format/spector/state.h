/* Spector.js's groups of fixed-function state, and how it spells their values. */
#ifndef SPECTOR_STATE_H
#define SPECTOR_STATE_H

#include "api/settings.h"

typedef enum spector_group {
    SPECTOR_ALIGNMENT,
    SPECTOR_BLEND,
    SPECTOR_CLEAR,
    SPECTOR_COLOR,
    SPECTOR_COVERAGE,
    SPECTOR_CULL,
    SPECTOR_DEPTH,
    SPECTOR_DRAW,
    SPECTOR_MIPMAP_HINT,
    SPECTOR_POLYGON_OFFSET,
    SPECTOR_SCISSOR,
    SPECTOR_STENCIL,
    SPECTOR_GROUP_COUNT,
} spector_group;

extern const char *const spector_group_names[SPECTOR_GROUP_COUNT];

/* How a value is spelled. */
typedef enum spector_form {
    SPECTOR_NUMBER,
    SPECTOR_BOOL,
    SPECTOR_NAME, /* Of a constant. */
    SPECTOR_MASK, /* Like "240 (0b11110000)", or the binary digits alone. */
} spector_form;

typedef struct spector_parameter {
    spector_group group;
    const char *name;
    uint32_t gl_name;
    spector_form form;
    const api_state_parameter *row; /* More than one value is an array. */
    bool is_webgl2;                 /* Spector shows it only for that version. */
} spector_parameter;

enum {
    SPECTOR_PARAMETER_COUNT = 61
};

/* In the order in which Spector lists them, so each group is one run. */
extern const spector_parameter spector_parameters[SPECTOR_PARAMETER_COUNT];

typedef struct spector_state {
    double values[SPECTOR_PARAMETER_COUNT][4];
} spector_state;

/* Its key in a capture of that version. */
const char *spector_parameter_key(const spector_parameter *parameter, bool is_webgl2);

/* The values of one of the parameters above. */
const double *spector_state_get(const spector_state *state, uint32_t gl_name);

bool spector_state_same(const spector_state *a, const spector_state *b, size_t parameter);

/* How the call sets the parameter; NULL when it does not. Spector knows no extension's setters. */
const api_setter *spector_setter_of(const reel_record *call, const spector_parameter *parameter);

#endif
