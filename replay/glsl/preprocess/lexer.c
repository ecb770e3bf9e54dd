/* Cuts the source into tokens, past comments and line continuations. */
#include "glsl/preprocess/lexer.h"

#include <limits.h>
#include <string.h>

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_letter(char c) {
    static const bool letters[UCHAR_MAX + 1] = {['a' ... 'z'] = true, ['A' ... 'Z'] = true, ['_'] = true};
    return letters[(unsigned char)c];
}

/* GLSL ES 1.00 section 3.1. */
static bool is_outside_language(char c) {
    return c == '"' || c == '#' || c == '$' || c == '\'' || c == '@' || c == '\\' || c == '`';
}

/* Makes the lexer read a copy without line continuations, and notes where they were. */
static void join_continued_lines(glsl_lexer *lexer) {
    glsl_list splices = {0};
    char *joined = glsl_alloc(lexer->context, (size_t)(lexer->end - lexer->cursor) + 1);
    char *out = joined;
    for (const char *c = lexer->cursor; c < lexer->end;) {
        size_t newline = *c == '\\' ? glsl_newline_length(c + 1) : 0;
        if (newline) {
            LIST_ADD(lexer->context, splices, const char *) = out;
            c += 1 + newline;
        } else {
            *out++ = *c++;
        }
    }
    lexer->cursor = joined;
    lexer->end = out;
    lexer->splices = splices.items;
    lexer->splice_count = splices.count;
}

static reel_position position_at(glsl_lexer *lexer, const char *place) {
    while (lexer->splice_count && lexer->splices[0] <= place) {
        lexer->line++;
        lexer->line_start = *lexer->splices++;
        lexer->splice_count--;
    }
    return (reel_position){lexer->line, (uint32_t)(place - lexer->line_start) + 1};
}

static const char *pass_newline(glsl_lexer *lexer, const char *newline) {
    lexer->line = position_at(lexer, newline).line + 1;
    lexer->line_start = newline + glsl_newline_length(newline);
    return lexer->line_start;
}

static const char *skip_block_comment(glsl_lexer *lexer, const char *start) {
    reel_position position = position_at(lexer, start);
    const char *c = start + 2;
    while (c[0] != '*' || c[1] != '/') {
        if (c == lexer->end) {
            glsl_fail(lexer->context, position, "this comment has no closing */");
        }
        c = glsl_newline_length(c) ? pass_newline(lexer, c) : c + 1;
    }
    return c + 2;
}

static const char *skip_blanks(glsl_lexer *lexer, const char *c) {
    for (;;) {
        if (*c > ' ' && *c != '/') {
            return c;
        }
        if (*c == ' ' || *c == '\t' || *c == '\v' || *c == '\f') {
            c++;
        } else if (c[0] == '/' && c[1] == '*') {
            c = skip_block_comment(lexer, c);
        } else if (c[0] == '/' && c[1] == '/') {
            c += strcspn(c, "\r\n");
        } else {
            return c;
        }
    }
}

static const char *skip_digits(const char *c) {
    while (is_digit(*c)) {
        c++;
    }
    return c;
}

/* The longer of a float with a signed exponent and a run of letters, digits and points. */
static const char *skip_number(const char *start) {
    const char *c = skip_digits(start);
    if (*c == '.') {
        c = skip_digits(c + 1);
    }
    if ((*c == 'e' || *c == 'E') && (c[1] == '+' || c[1] == '-') && is_digit(c[2])) {
        c = skip_digits(c + 2);
        return c + (*c == 'f' || *c == 'F');
    }
    while (is_letter(*c) || is_digit(*c) || *c == '.') {
        c++;
    }
    return c;
}

/* The kind of `c` twice, or 0. */
static uint8_t doubled_kind(char c) {
    static const uint8_t kinds[128] = {
        ['+'] = TOKEN_INCREMENT, ['-'] = TOKEN_DECREMENT,  ['&'] = TOKEN_AND,         ['|'] = TOKEN_OR,
        ['^'] = TOKEN_XOR,       ['<'] = TOKEN_SHIFT_LEFT, ['>'] = TOKEN_SHIFT_RIGHT,
    };
    return kinds[(int)c];
}

/* The kind of `c` before an equals sign, or 0. */
static uint8_t kind_with_equals(char c) {
    static const uint8_t kinds[128] = {
        ['+'] = TOKEN_ADD_ASSIGN,    ['-'] = TOKEN_SUBTRACT_ASSIGN, ['*'] = TOKEN_MULTIPLY_ASSIGN,
        ['/'] = TOKEN_DIVIDE_ASSIGN, ['<'] = TOKEN_LESS_EQUAL,      ['>'] = TOKEN_GREATER_EQUAL,
        ['='] = TOKEN_EQUAL,         ['!'] = TOKEN_NOT_EQUAL,       ['%'] = TOKEN_REMAINDER_ASSIGN,
        ['&'] = TOKEN_AND_ASSIGN,    ['|'] = TOKEN_OR_ASSIGN,       ['^'] = TOKEN_XOR_ASSIGN,
    };
    return kinds[(int)c];
}

static const char *scan_punctuation(const char *c, uint8_t *kind) {
    if (*c < ' ' || *c > '~' || is_outside_language(*c)) {
        *kind = TOKEN_INVALID;
        return c + 1;
    }
    if ((*c == '<' || *c == '>') && c[1] == *c && c[2] == '=') {
        *kind = *c == '<' ? TOKEN_SHIFT_LEFT_ASSIGN : TOKEN_SHIFT_RIGHT_ASSIGN;
        return c + 3;
    }
    uint8_t pair = 0;
    if (c[1] == '=') {
        pair = kind_with_equals(*c);
    } else if (c[1] == *c) {
        pair = doubled_kind(*c);
    }
    *kind = pair ? pair : (uint8_t)*c;
    return c + (pair ? 2 : 1);
}

static void check_long_token(const glsl_lexer *lexer, reel_position position, ptrdiff_t length) {
    int limit = lexer->context->shader->webgl2 ? GLSL_MAX_TOKEN_LENGTH_WEBGL2 : GLSL_MAX_TOKEN_LENGTH;
    if (length > limit) {
        glsl_fail(lexer->context, position, "this token is longer than WebGL's limit of %d characters",
                  limit);
    }
}

void glsl_lexer_start(glsl_lexer *lexer, glsl_context *context, const char *text, size_t length) {
    *lexer = (glsl_lexer){
        .context = context, .cursor = text, .end = text + length, .line = 1, .at_line_start = true};
    if (memchr(text, '\\', length)) {
        join_continued_lines(lexer);
    }
    lexer->line_start = lexer->cursor;
}

void glsl_lexer_skip_code(glsl_lexer *lexer) {
    const char *c = lexer->cursor;
    while (*c && *c != '#' && *c != '/' && *c != '\n' && *c != '\r' &&
           c - lexer->cursor < GLSL_MAX_TOKEN_LENGTH) {
        c++;
    }
    if (glsl_newline_length(c)) {
        lexer->cursor = c;
    }
}

void glsl_lexer_next(glsl_lexer *lexer, glsl_token *token) {
    const char *start = skip_blanks(lexer, lexer->cursor);
    const char *c = start;
    *token = (glsl_token){
        .text = start, .position = position_at(lexer, start), .follows_space = start != lexer->cursor};
    if (is_letter(*c)) {
        token->kind = TOKEN_NAME;
        token->name = glsl_read_name(lexer->context, &c, lexer->end);
    } else if (is_digit(*c) || (*c == '.' && is_digit(c[1]))) {
        token->kind = TOKEN_NUMBER;
        c = skip_number(c);
    } else if (glsl_newline_length(c)) {
        token->kind = TOKEN_NEWLINE;
        c = pass_newline(lexer, c);
    } else if (*c == '#' && lexer->at_line_start) {
        token->kind = TOKEN_DIRECTIVE;
        c++;
    } else if (c < lexer->end) {
        c = scan_punctuation(c, &token->kind);
    }
    if (c - start > GLSL_MAX_TOKEN_LENGTH) {
        check_long_token(lexer, token->position, c - start);
    }
    token->length = (uint16_t)(c - start);
    lexer->cursor = c;
    lexer->at_line_start = token->kind == TOKEN_NEWLINE;
}

/* Whether `c` is punctuation that does not join the next character. It takes no branch. */
static bool stands_alone(const char *c) {
    enum {
        COMMON = 1 << 0,
        JOINS_EQUALS = 1 << 1,
        JOINS_ITSELF = 1 << 2,
        JOINS_DIGIT = 1 << 3,
        JOINS_STAR = 1 << 4
    };
    static const uint8_t habits[UCHAR_MAX + 1] = {
        ['('] = COMMON,
        [')'] = COMMON,
        ['['] = COMMON,
        [']'] = COMMON,
        ['{'] = COMMON,
        ['}'] = COMMON,
        [','] = COMMON,
        [';'] = COMMON,
        ['?'] = COMMON,
        [':'] = COMMON,
        ['='] = COMMON | JOINS_EQUALS,
        ['*'] = COMMON | JOINS_EQUALS,
        ['+'] = COMMON | JOINS_EQUALS | JOINS_ITSELF,
        ['-'] = COMMON | JOINS_EQUALS | JOINS_ITSELF,
        ['<'] = COMMON | JOINS_EQUALS | JOINS_ITSELF,
        ['>'] = COMMON | JOINS_EQUALS | JOINS_ITSELF,
        ['/'] = COMMON | JOINS_EQUALS | JOINS_ITSELF | JOINS_STAR,
        ['.'] = COMMON | JOINS_DIGIT,
    };
    static const uint8_t offers[UCHAR_MAX + 1] = {
        ['='] = JOINS_EQUALS, ['0' ... '9'] = JOINS_DIGIT, ['*'] = JOINS_STAR};
    unsigned offered = offers[(unsigned char)c[1]] | (c[1] == c[0]) * JOINS_ITSELF;
    return (habits[(unsigned char)*c] & (offered | COMMON)) == COMMON;
}

/* Passes up to eight spaces. It takes no branch, where a loop would end at a place that is hard to guess. */
static const char *skip_indentation(const char *c, const char *end) {
    uint64_t others = (uint64_t)(glsl_load_eight(c, end) != ' ');
    return c + (others ? (size_t)__builtin_ctzll(others) / 8 : sizeof others);
}

/* Passes blanks, line ends and comments that end with their line. */
static const char *skip_to_code(glsl_lexer *lexer, const char *c) {
    for (;;) {
        if (*c == '\n') {
            lexer->line++;
            lexer->line_start = lexer->cursor = ++c;
            lexer->at_line_start = true;
            c = skip_indentation(c, lexer->end);
        } else if (*c == ' ' || *c == '\t' || (c[0] == '\r' && c[1] == '\n')) {
            c++;
        } else if (c[0] == '/' && c[1] == '/') {
            c += strcspn(c, "\r\n");
        } else {
            return c;
        }
    }
}

bool glsl_lexer_next_common(glsl_lexer *lexer, glsl_token *token) {
    if (lexer->splice_count) {
        return false;
    }
    const char *c = lexer->cursor;
    if (*c <= ' ' || *c == '/') {
        c = skip_to_code(lexer, c);
    }
    glsl_name *name = NULL;
    const char *after = c;
    uint8_t kind = (uint8_t)*c;
    if (is_letter(*c)) {
        name = glsl_read_name(lexer->context, &after, lexer->end);
        kind = TOKEN_NAME;
    } else if (is_digit(*c)) {
        after = skip_number(c);
        kind = TOKEN_NUMBER;
    } else if (*c && stands_alone(c)) {
        after++;
    } else {
        return false;
    }
    if (after - c > GLSL_MAX_TOKEN_LENGTH || (name && name->macro)) {
        return false;
    }
    *token = (glsl_token){.text = c,
                          .name = name,
                          .position = {lexer->line, (uint32_t)(c - lexer->line_start) + 1},
                          .length = (uint16_t)(after - c),
                          .kind = kind};
    lexer->cursor = after + (*after == ' '); /* The usual single space costs no branch. */
    lexer->at_line_start = false;
    return true;
}
