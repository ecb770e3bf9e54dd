/* Splits source text into preprocessing tokens. */
#ifndef GLSL_PREPROCESS_LEXER_H
#define GLSL_PREPROCESS_LEXER_H

#include "glsl/front/names.h"

/* Punctuation of one character is its own kind, like '+'. */
enum {
    TOKEN_END = 0,
    TOKEN_NEWLINE = '\n',
    TOKEN_NAME = 128,
    TOKEN_NUMBER,    /* Anything that starts like a number, well formed or not. */
    TOKEN_DIRECTIVE, /* A '#' that starts its line. */
    TOKEN_INVALID,   /* A character outside the language, which is an error only if the parser gets it. */
    TOKEN_INCREMENT,
    TOKEN_DECREMENT,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER_EQUAL,
    TOKEN_EQUAL,
    TOKEN_NOT_EQUAL,
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_XOR,
    TOKEN_ADD_ASSIGN,
    TOKEN_SUBTRACT_ASSIGN,
    TOKEN_MULTIPLY_ASSIGN,
    TOKEN_DIVIDE_ASSIGN,
    TOKEN_SHIFT_LEFT, /* GLSL ES 1.00 reserves those from here on. */
    TOKEN_SHIFT_RIGHT,
    TOKEN_REMAINDER_ASSIGN,
    TOKEN_AND_ASSIGN,
    TOKEN_OR_ASSIGN,
    TOKEN_XOR_ASSIGN,
    TOKEN_SHIFT_LEFT_ASSIGN,
    TOKEN_SHIFT_RIGHT_ASSIGN
};

typedef struct glsl_token {
    const char *text; /* Not zero-terminated. */
    glsl_name *name;  /* For TOKEN_NAME, otherwise NULL. */
    reel_position position;
    uint16_t length;
    uint8_t kind;
    bool follows_space; /* Reliable only in a directive. */
    bool never_expands; /* It named a macro during that macro's own expansion. */
    uint16_t parameter; /* In a macro's body: 1 + the number of the parameter that it names. */
} glsl_token;

/* The arguments for a "%.*s". */
#define TOKEN_TEXT(token) (int)(token)->length, (token)->text

typedef struct glsl_lexer {
    glsl_context *context;
    const char *cursor;
    const char *end;
    const char *line_start;
    uint32_t line;
    bool at_line_start;
    const char *const *splices; /* Where a backslash and a line ending were taken out, from the cursor on. */
    uint32_t splice_count;
} glsl_lexer;

/* `text` is zero-terminated, and outlives the tokens. */
void glsl_lexer_start(glsl_lexer *lexer, glsl_context *context, const char *text, size_t length);

void glsl_lexer_next(glsl_lexer *lexer, glsl_token *token);

/*
 * The short way for most tokens of code: passes line ends and `//` comments, and reads a number, a name that
 * is no macro, or common punctuation. For anything else it returns false, and glsl_lexer_next must read the
 * token.
 */
bool glsl_lexer_next_common(glsl_lexer *lexer, glsl_token *token);

/* Moves to the end of the line, unless a directive, a comment or an overlong token might be on the way. */
void glsl_lexer_skip_code(glsl_lexer *lexer);

/* The length of the line ending at `text`, or 0. */
static inline size_t glsl_newline_length(const char *text) {
    if (text[0] == '\r') {
        return text[1] == '\n' ? 2 : 1;
    }
    return text[0] == '\n';
}

/* Small enough for one register. */
typedef struct glsl_number {
    glsl_scalar value;
    uint8_t base;   /* GLSL_INT, GLSL_UINT, GLSL_FLOAT, or GLSL_VOID for a malformed number. */
    bool overflows; /* Past 32 bits, or past the largest float. */
} glsl_number;

glsl_number glsl_read_number(const glsl_context *context, const glsl_token *token);

#endif
