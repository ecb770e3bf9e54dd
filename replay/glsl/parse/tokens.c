/* The parser's view of the tokens: looking ahead, and saying what was expected. */
#include "glsl/parse/parser.h"

#include <stdio.h>
#include <string.h>

static bool is_reserved_operator(uint8_t kind) {
    return kind == '%' || kind == '&' || kind == '|' || kind == '^' || kind == '~' ||
           kind >= TOKEN_SHIFT_LEFT;
}

void glsl_advance(glsl_parser *parser) {
    if (parser->has_following) {
        parser->token = parser->following;
        parser->has_following = false;
    } else {
        glsl_preprocessor_next(&parser->preprocessor, &parser->token);
    }
    parser->context->position = parser->token.position;
}

const glsl_token *glsl_peek(glsl_parser *parser) {
    if (!parser->has_following) {
        glsl_preprocessor_next(&parser->preprocessor, &parser->following);
        parser->has_following = true;
    }
    return &parser->following;
}

void glsl_expect(glsl_parser *parser, char punctuation) {
    if (!glsl_accept(parser, (uint8_t)punctuation)) {
        char wanted[] = {'\'', punctuation, '\'', '\0'};
        glsl_fail_unexpected(parser, wanted);
    }
}

void glsl_fail_unexpected(glsl_parser *parser, const char *wanted) {
    const glsl_token *token = &parser->token;
    if (token->kind == TOKEN_END) {
        PARSE_FAIL(parser, token->position, "expected %s, but the shader ends here", wanted);
    }
    if (token->kind == TOKEN_INVALID) {
        PARSE_FAIL(parser, token->position, "character 0x%02X is not allowed outside comments",
                   (unsigned char)token->text[0]);
    }
    if ((is_reserved_operator(token->kind) && !glsl_parses_300(parser)) ||
        glsl_keyword_of(token) == KEYWORD_RESERVED) {
        PARSE_FAIL(parser, token->position, "'%.*s' is reserved in GLSL ES %d.00", TOKEN_TEXT(token),
                   parser->shader->version / 100);
    }
    PARSE_FAIL(parser, token->position, "expected %s, not '%.*s'", wanted, TOKEN_TEXT(token));
}

const char *glsl_describe_type(glsl_parser *parser, glsl_type type) {
    const char *name = glsl_type_name(type);
    if (!type.array_size) {
        return name;
    }
    size_t size = strlen(name) + sizeof "[4294967295]";
    char *text = glsl_alloc(parser->context, size);
    snprintf(text, size, "%s[%u]", name, type.array_size);
    return text;
}
