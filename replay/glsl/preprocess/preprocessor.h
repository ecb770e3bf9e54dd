/* The lexer's tokens pass through directives (directives.c), and then through macro expansion (macros.c). */
#ifndef GLSL_PREPROCESS_PREPROCESSOR_H
#define GLSL_PREPROCESS_PREPROCESSOR_H

#include "glsl/preprocess/lexer.h"

typedef enum glsl_macro_kind {
    MACRO_OBJECT,
    MACRO_FUNCTION,
    MACRO_LINE,
    MACRO_FILE
} glsl_macro_kind;

typedef struct glsl_macro {
    glsl_macro_kind kind;
    glsl_list parameters; /* Of glsl_name pointers. */
    glsl_list body;       /* Of glsl_token. */
    bool is_predefined;
    bool is_expanding;
} glsl_macro;

/* Tokens that are read before any further input. */
typedef struct glsl_expansion {
    glsl_macro *macro;
    const glsl_token *next;
    const glsl_token *end;
    reel_position position; /* Of the macro's name. */
    uint32_t line;          /* For __LINE__: where the macro's use ends in the source. */
    struct glsl_expansion *outer;
} glsl_expansion;

typedef enum glsl_expander_input {
    INPUT_SOURCE,         /* The text between directives. */
    INPUT_DIRECTIVE_LINE, /* Up to the end of the line. */
    INPUT_ARGUMENT        /* From `next` to `end`. */
} glsl_expander_input;

typedef struct glsl_expander {
    struct glsl_preprocessor *preprocessor;
    glsl_expander_input input;
    const glsl_token *next;
    const glsl_token *end;
    bool in_condition; /* `defined` is an operator. */
    glsl_expansion *innermost;
    glsl_token put_back;
    bool has_put_back;
    bool reading_arguments;
    uint32_t closing_line; /* Of the bracket that ended the last arguments. */
    glsl_expansion *ended; /* Ran out during the arguments; their macros stay off until those are expanded. */
} glsl_expander;

typedef struct glsl_preprocessor {
    glsl_context *context;
    glsl_lexer lexer;
    glsl_expander expander;
    glsl_list conditionals; /* The open ones. */
    bool skipping;
    bool past_first_line; /* Of those with a token. */
    bool past_first_code;
    uint32_t line_offset; /* What #line adds to __LINE__, modulo 2 to the 32. */
    int32_t file_number;
    uint32_t macro_tokens;
    uint32_t macro_depth;
    glsl_name *defined;
} glsl_preprocessor;

void glsl_preprocessor_start(glsl_preprocessor *preprocessor, glsl_context *context, const char *text,
                             size_t length);

/* The next token after macro expansion. */
void glsl_expand_next(glsl_expander *expander, glsl_token *token);

/* The next token for the parser. */
static inline void glsl_preprocessor_next(glsl_preprocessor *preprocessor, glsl_token *token) {
    glsl_expander *expander = &preprocessor->expander;
    bool is_in_plain_code = preprocessor->past_first_code && !expander->innermost && !expander->has_put_back;
    if (!is_in_plain_code || !glsl_lexer_next_common(&preprocessor->lexer, token)) {
        glsl_expand_next(expander, token);
    }
}

/* The next token that is not in a directive or skipped by one. Never a newline. */
void glsl_next_source_token(glsl_preprocessor *preprocessor, glsl_token *token);

/* These read the rest of their directive's line. */
void glsl_handle_directive(glsl_preprocessor *preprocessor); /* From after the '#'. */
void glsl_define_macro(glsl_preprocessor *preprocessor, glsl_lexer *lexer);
void glsl_undefine_macro(glsl_preprocessor *preprocessor);
void glsl_expect_line_end(glsl_preprocessor *preprocessor, const glsl_token *token);

/* The caller's macros. The language's own are made when they are first named. */
void glsl_define_options(glsl_preprocessor *preprocessor);

/* Gives the context the extensions, macros and keywords of the shader's version. */
void glsl_adopt_version(glsl_context *context);

/* The context's extension of this name, or 0. */
uint32_t glsl_find_extension(const glsl_context *context, const glsl_name *name);

/* Evaluates the expression that starts at `token`, and leaves the token after it there. */
int32_t glsl_evaluate_condition(glsl_expander *expander, glsl_token *token);

static inline bool glsl_ends_line(const glsl_token *token) {
    return token->kind == TOKEN_NEWLINE || token->kind == TOKEN_END;
}

#endif
