/*
 * What every stage of one compilation shares. The first error ends the compilation with a longjmp, which is
 * safe because all memory belongs to the context.
 */
#ifndef GLSL_FRONT_CONTEXT_H
#define GLSL_FRONT_CONTEXT_H

#include "base/arena.h"
#include "base/map.h"
#include "glsl/compile.h"

#include <setjmp.h>
#include <stdnoreturn.h>

enum {
    GLSL_MAX_WARNINGS = 32,
    GLSL_MAX_MESSAGE = 400,
    GLSL_MAX_NESTING = 512 /* Of brackets and prefix operators, which bounds the parsers' recursion. */
};

typedef enum glsl_keyword {
    KEYWORD_NONE,
    KEYWORD_RESERVED,
    KEYWORD_TYPE,      /* The word has the type. */
    KEYWORD_PRECISION, /* `value` is the glsl_precision. */
    KEYWORD_BOOLEAN,   /* `value` is 0 or 1. */
    KEYWORD_INVARIANT,
    KEYWORD_CONST,
    KEYWORD_ATTRIBUTE,
    KEYWORD_UNIFORM,
    KEYWORD_VARYING,
    KEYWORD_IN,
    KEYWORD_OUT,
    KEYWORD_INOUT,
    KEYWORD_LAYOUT,
    KEYWORD_INTERPOLATION, /* `value` is the glsl_interpolation. */
    KEYWORD_SAMPLING,      /* `value` is the glsl_sampling. */
    KEYWORD_DEFAULT_PRECISION,
    KEYWORD_STRUCT,
    KEYWORD_CASE,
    KEYWORD_DEFAULT,
    KEYWORD_ELSE,
    KEYWORD_IF, /* Those from here on start a statement. */
    KEYWORD_SWITCH,
    KEYWORD_FOR,
    KEYWORD_WHILE,
    KEYWORD_DO,
    KEYWORD_BREAK,
    KEYWORD_CONTINUE,
    KEYWORD_DISCARD,
    KEYWORD_RETURN
} glsl_keyword;

/* A word that the language defines. */
typedef struct glsl_word {
    const char *text;
    glsl_keyword keyword;
    uint8_t value;
    uint8_t rows;
    uint8_t columns;
} glsl_word;

/* One for each distinct identifier, so that names compare as pointers and need no further look-up. */
typedef struct glsl_name {
    uint32_t length;
    uint32_t number;                    /* Counting the names from 0. */
    uint32_t parameter;                 /* While a #define is read: 1 + its number among the parameters. */
    const glsl_word *word;              /* Never NULL; KEYWORD_NONE for an ordinary identifier. */
    struct glsl_macro *macro;           /* Its present definition. */
    struct glsl_symbol *symbol;         /* Its innermost declaration. */
    const struct glsl_builtin *builtin; /* The built-in function of this name, once it has been called. */
    uint64_t hash;
    struct glsl_name *next_in_bucket;
    char text[]; /* Zero-terminated. */
} glsl_name;

/* A growable array in the arena. A zeroed one is empty. */
typedef struct glsl_list {
    void *items;
    uint32_t count;
    uint32_t capacity;
} glsl_list;

#define LIST_ITEMS(list, type) ((type *)(list).items)
#define LIST_ADD(context, list, type) (*(type *)glsl_list_extend(context, &(list), sizeof(type)))

typedef struct glsl_context {
    arena *pool;
    glsl_shader *shader;
    const glsl_options *options;
    uint32_t extensions; /* Those of the options that this version of the language has. */
    jmp_buf on_error;
    reel_position position; /* Of the latest token, for errors that have no better place. */

    reel_diagnostic diagnostics[GLSL_MAX_WARNINGS + 1];
    uint32_t diagnostic_count;
    char error_message[GLSL_MAX_MESSAGE];

    map field_numbers;   /* See glsl_find_field. It is not in the arena, so the caller frees it. */
    glsl_name **buckets; /* See names.h. */
    unsigned bucket_bits;
    uint32_t name_count;
    uint64_t folded_scalars;
    bool invariant_all; /* #pragma STDGL invariant(all) */
} glsl_context;

noreturn void glsl_fail(glsl_context *context, reel_position position, const char *format, ...)
    REEL_PRINTF(3);
void glsl_warn(glsl_context *context, reel_position position, const char *format, ...) REEL_PRINTF(3);

/* Zeroed memory. Fails the compilation rather than return NULL. */
static inline void *glsl_alloc(glsl_context *context, size_t size) {
    void *memory = arena_alloc(context->pool, size);
    if (!memory) {
        glsl_fail(context, context->position, "out of memory: the limit for one shader is %d MiB",
                  GLSL_MAX_MEMORY >> 20);
    }
    return memory;
}

static inline bool glsl_is_300(const glsl_context *context) {
    return context->shader->version == 300;
}

void glsl_list_grow(glsl_context *context, glsl_list *list, size_t item_size);

/* Adds an item at the end and returns it. Earlier items may move. */
static inline void *glsl_list_extend(glsl_context *context, glsl_list *list, size_t item_size) {
    if (list->count == list->capacity) {
        glsl_list_grow(context, list, item_size);
    }
    return (char *)list->items + list->count++ * item_size;
}

#endif
