/* What an ARB program uses, and what an implementation allows. */
#ifndef ARB_LIMITS_H
#define ARB_LIMITS_H

#include "glsl/tree.h"

typedef enum arb_resource {
    ARB_INSTRUCTIONS, /* Without END, as cgc counts. */
    ARB_ALU_INSTRUCTIONS,
    ARB_TEXTURE_INSTRUCTIONS, /* KIL is one. */
    ARB_INDIRECTIONS,
    ARB_TEMPORARIES,
    ARB_PARAMETERS, /* Local parameters and constants. */
    ARB_LOCAL_PARAMETERS,
    ARB_ATTRIBUTES,
    ARB_ADDRESS_REGISTERS,
    ARB_TEXTURE_COORDINATES,
    ARB_TEXTURE_UNITS,
    ARB_DRAW_BUFFERS,
    ARB_RESOURCE_COUNT
} arb_resource;

/* Both what a program uses and a set of limits. */
typedef struct arb_counts {
    uint32_t of[ARB_RESOURCE_COUNT];
} arb_counts;

#define ARB_UNLIMITED UINT32_MAX

/* A word for JSON and options, like "alu". */
const char *arb_resource_name(arb_resource resource);

/* For a sentence, in the plural: "ALU instructions". */
const char *arb_resource_label(arb_resource resource);

/* What the specifications promise. A resource that the stage does not have is ARB_UNLIMITED. */
arb_counts arb_minimum_limits(glsl_stage stage);

/* Bit n is set when resource n is past its limit, so 0 means that the program fits. */
uint32_t arb_exceeded(const arb_counts *used, const arb_counts *limits);

#endif
