/* What the analysis knows of a value: one cell for each scalar. */
#ifndef SHADERS_ANALYSIS_CELLS_H
#define SHADERS_ANALYSIS_CELLS_H

#include "shaders/classify.h"

enum {
    VERSION_BITS = 24,
    MAX_CELLS = 256 /* A value of more scalars has one cell, which stands for them all. */
};

/* Two words, so that it travels in a register. */
typedef struct cell {
    glsl_scalar constant;     /* When `is_known`, which only a static cell is. */
    uint32_t variation : 2;   /* A reel_shader_variation. */
    uint32_t fetch_depth : 5; /* The longest chain of fetches that it comes from. */
    uint32_t is_known : 1;
    uint32_t version
        : VERSION_BITS; /* In a variable: differs after each write, so merging sees what was written. */
} cell;

static inline bool is_summarised(glsl_type type) {
    return glsl_type_scalars(type) > MAX_CELLS;
}

static inline uint32_t cell_count(glsl_type type) {
    if (!type.structure && !type.array_size) {
        return glsl_type_scalars(type);
    }
    return is_summarised(type) ? 1 : glsl_type_scalars(type);
}

static inline cell cell_known(glsl_scalar constant) {
    return (cell){.constant = constant, .is_known = true};
}

/* Something computed from both. */
static inline cell cell_join(cell a, cell b) {
    return (cell){
        .variation = a.variation > b.variation ? a.variation : b.variation,
        .fetch_depth = a.fetch_depth > b.fetch_depth ? a.fetch_depth : b.fetch_depth,
    };
}

/* One of the two, as `selector` decides. */
static inline cell cell_select(cell a, cell b, cell selector) {
    bool agree = a.is_known && b.is_known && a.constant.i == b.constant.i;
    return agree ? a : cell_join(cell_join(a, b), selector);
}

cell cells_join_all(const cell *cells, uint32_t count);

/* Adds or takes one. */
cell cell_step(cell value, glsl_base base, glsl_operator op);

/* `op` is -, ! or ~. */
cell cell_negate(cell value, glsl_base base, glsl_operator op);

/* These fill `result`, which has the cells of the expression's type, from those of its operands. */
void cells_binary(cell *result, const glsl_expression *operation, const cell *left, const cell *right);
void cells_construct(cell *result, const glsl_expression *construct, const cell *const *operands);
void cells_builtin(cell *result, const glsl_expression *call, const cell *const *operands);

#endif
