/* The grammar of expressions. nodes.c, operators.c and calls.c have their meaning. */
#include "glsl/parse/parser.h"

#include <string.h>

enum {
    USUAL_ARGUMENTS = 4 /* So many are listed on the stack. */
};

typedef struct binary_operator {
    uint8_t op;
    uint8_t precedence; /* 0 for other tokens. */
} binary_operator;

static const binary_operator binary_operators[256] = {
    [TOKEN_OR] = {GLSL_OR, 1},
    [TOKEN_XOR] = {GLSL_XOR, 2},
    [TOKEN_AND] = {GLSL_AND, 3},
    ['|'] = {GLSL_BIT_OR, 4},
    ['^'] = {GLSL_BIT_XOR, 5},
    ['&'] = {GLSL_BIT_AND, 6},
    [TOKEN_EQUAL] = {GLSL_EQUAL, 7},
    [TOKEN_NOT_EQUAL] = {GLSL_NOT_EQUAL, 7},
    ['<'] = {GLSL_LESS, 8},
    ['>'] = {GLSL_GREATER, 8},
    [TOKEN_LESS_EQUAL] = {GLSL_LESS_EQUAL, 8},
    [TOKEN_GREATER_EQUAL] = {GLSL_GREATER_EQUAL, 8},
    [TOKEN_SHIFT_LEFT] = {GLSL_SHIFT_LEFT, 9},
    [TOKEN_SHIFT_RIGHT] = {GLSL_SHIFT_RIGHT, 9},
    ['+'] = {GLSL_ADD, 10},
    ['-'] = {GLSL_SUBTRACT, 10},
    ['*'] = {GLSL_MULTIPLY, 11},
    ['/'] = {GLSL_DIVIDE, 11},
    ['%'] = {GLSL_REMAINDER, 11},
};

static const uint8_t prefix_operators[256] = {
    ['+'] = GLSL_ADD,
    ['-'] = GLSL_NEGATE,
    ['!'] = GLSL_NOT,
    ['~'] = GLSL_COMPLEMENT,
    [TOKEN_INCREMENT] = GLSL_PRE_INCREMENT,
    [TOKEN_DECREMENT] = GLSL_PRE_DECREMENT,
};

static const uint8_t compound_assignments[256] = {
    [TOKEN_ADD_ASSIGN] = GLSL_ADD,
    [TOKEN_SUBTRACT_ASSIGN] = GLSL_SUBTRACT,
    [TOKEN_MULTIPLY_ASSIGN] = GLSL_MULTIPLY,
    [TOKEN_DIVIDE_ASSIGN] = GLSL_DIVIDE,
    [TOKEN_REMAINDER_ASSIGN] = GLSL_REMAINDER,
    [TOKEN_AND_ASSIGN] = GLSL_BIT_AND,
    [TOKEN_OR_ASSIGN] = GLSL_BIT_OR,
    [TOKEN_XOR_ASSIGN] = GLSL_BIT_XOR,
    [TOKEN_SHIFT_LEFT_ASSIGN] = GLSL_SHIFT_LEFT,
    [TOKEN_SHIFT_RIGHT_ASSIGN] = GLSL_SHIFT_RIGHT,
};

static void nest(glsl_parser *parser) {
    if (++parser->nesting > GLSL_MAX_NESTING) {
        PARSE_FAIL(parser, parser->token.position, "the expression nests deeper than the limit of %d",
                   GLSL_MAX_NESTING);
    }
}

/* Passes the present token, which is `op`, and returns its position. */
static reel_position pass_operator(glsl_parser *parser, glsl_operator op) {
    reel_position position = parser->token.position;
    if ((op >= GLSL_REMAINDER || op == GLSL_COMPLEMENT) && !glsl_parses_300(parser)) {
        glsl_fail_unexpected(parser, "an operator");
    }
    glsl_advance(parser);
    return position;
}

static const glsl_expression *parse_number(glsl_parser *parser) {
    const glsl_token *token = &parser->token;
    glsl_number number = glsl_read_number(parser->context, token);
    if (number.base == GLSL_VOID) {
        PARSE_FAIL(parser, token->position, "'%.*s' is not a number of GLSL ES %d.00", TOKEN_TEXT(token),
                   parser->shader->version / 100);
    }
    if (number.overflows && number.base != GLSL_FLOAT && glsl_parses_300(parser)) {
        PARSE_FAIL(parser, token->position, "'%.*s' does not fit in 32 bits", TOKEN_TEXT(token));
    }
    if (number.overflows) {
        glsl_warn(parser->context, token->position, "'%.*s' is too large", TOKEN_TEXT(token));
    }
    const glsl_expression *literal = glsl_make_literal(parser, token->position, number.base, number.value);
    glsl_advance(parser);
    return literal;
}

/* arguments: "(" ["void" | assignment {"," assignment}] ")" */
static glsl_list parse_arguments(glsl_parser *parser, const glsl_expression *room[USUAL_ARGUMENTS]) {
    glsl_list arguments = {.items = room, .capacity = USUAL_ARGUMENTS};
    glsl_expect(parser, '(');
    if (glsl_keyword_of(&parser->token) == KEYWORD_TYPE && parser->token.name->word->value == GLSL_VOID) {
        glsl_advance(parser);
    } else if (parser->token.kind != ')') {
        do {
            const glsl_expression *argument = glsl_parse_assignment(parser);
            LIST_ADD(parser->context, arguments, const glsl_expression *) = argument;
        } while (glsl_accept(parser, ','));
    }
    glsl_expect(parser, ')');
    return arguments;
}

const glsl_expression *glsl_parse_constructor(glsl_parser *parser, reel_position position, glsl_type type) {
    const glsl_expression *room[USUAL_ARGUMENTS];
    glsl_list arguments = parse_arguments(parser, room);
    return glsl_make_constructor(parser, position, type, arguments.items, arguments.count);
}

/* TYPE_NAME ["[" [constant] "]"] arguments, from after the name. */
static const glsl_expression *parse_after_type(glsl_parser *parser, const glsl_token *name) {
    glsl_type type = glsl_named_type(name);
    if (parser->token.kind == '[' && glsl_parses_300(parser)) {
        nest(parser);
        type = glsl_parse_open_array_suffix(parser, type);
        parser->nesting--;
    }
    return glsl_parse_constructor(parser, name->position, type);
}

/* NAME [arguments], from after the name. */
static const glsl_expression *parse_after_name(glsl_parser *parser, const glsl_token *name) {
    uint8_t next = parser->token.kind;
    if ((next == '(' || (next == '[' && glsl_parses_300(parser))) && glsl_starts_type(name)) {
        return parse_after_type(parser, name);
    }
    if (next != '(') {
        return glsl_make_reference(parser, name);
    }
    const glsl_expression *room[USUAL_ARGUMENTS];
    glsl_list arguments = parse_arguments(parser, room);
    return glsl_make_call(parser, name, arguments.items, arguments.count);
}

/* NAME | "length" "(" ")", from after the dot. */
static const glsl_expression *parse_selection(glsl_parser *parser, const glsl_expression *operand) {
    glsl_token name = glsl_expect_identifier(parser);
    if (parser->token.kind != '(' || !glsl_parses_300(parser)) {
        return glsl_make_selection(parser, operand, &name);
    }
    const glsl_expression *room[USUAL_ARGUMENTS];
    if (strcmp(name.name->text, "length") != 0 || parse_arguments(parser, room).count) {
        PARSE_FAIL(parser, name.position, "the only method is length()");
    }
    return glsl_make_length(parser, name.position, operand);
}

/* primary: NUMBER | "true" | "false" | "(" expression ")" | constructor | NAME [arguments] */
static const glsl_expression *parse_primary(glsl_parser *parser) {
    if (parser->token.kind == TOKEN_NUMBER) {
        return parse_number(parser);
    }
    if (glsl_accept(parser, '(')) {
        const glsl_expression *inner = glsl_parse_expression(parser);
        glsl_expect(parser, ')');
        return inner;
    }
    glsl_token name = parser->token;
    if (glsl_accept_keyword(parser, KEYWORD_BOOLEAN)) {
        return glsl_make_literal(parser, name.position, GLSL_BOOL,
                                 (glsl_scalar){.i = name.name->word->value});
    }
    if (glsl_accept_keyword(parser, KEYWORD_TYPE)) {
        return parse_after_type(parser, &name);
    }
    if (!glsl_accept_keyword(parser, KEYWORD_NONE)) {
        glsl_fail_unexpected(parser, "an expression");
    }
    return parse_after_name(parser, &name);
}

/* postfix: primary {"[" expression "]" | "." selection | "++" | "--"} */
static const glsl_expression *parse_postfix(glsl_parser *parser) {
    const glsl_expression *operand = parser->first_operand ? parser->first_operand : parse_primary(parser);
    parser->first_operand = NULL;
    for (;;) {
        reel_position position = parser->token.position;
        uint8_t kind = parser->token.kind;
        if (kind != '[' && kind != '.' && kind != TOKEN_INCREMENT && kind != TOKEN_DECREMENT) {
            return operand;
        }
        glsl_advance(parser);
        if (kind == '[') {
            operand = glsl_make_index(parser, position, operand, glsl_parse_expression(parser));
            glsl_expect(parser, ']');
        } else if (kind == '.') {
            operand = parse_selection(parser, operand);
        } else {
            glsl_operator op = kind == TOKEN_INCREMENT ? GLSL_POST_INCREMENT : GLSL_POST_DECREMENT;
            operand = glsl_make_unary(parser, position, op, operand);
        }
    }
}

/* unary: ("+" | "-" | "!" | "~" | "++" | "--") unary | postfix */
static const glsl_expression *parse_unary(glsl_parser *parser) {
    glsl_operator op = prefix_operators[parser->token.kind];
    if (!op || parser->first_operand) {
        return parse_postfix(parser);
    }
    reel_position position = pass_operator(parser, op);
    nest(parser);
    const glsl_expression *operand = parse_unary(parser);
    parser->nesting--;
    return glsl_make_unary(parser, position, op, operand);
}

/* binary: unary {OPERATOR unary} */
static const glsl_expression *parse_binary(glsl_parser *parser, int lowest_precedence) {
    const glsl_expression *left = parse_unary(parser);
    while (binary_operators[parser->token.kind].precedence >= lowest_precedence) {
        binary_operator found = binary_operators[parser->token.kind];
        reel_position position = pass_operator(parser, found.op);
        left = glsl_make_binary(parser, position, found.op, left, parse_binary(parser, found.precedence + 1));
    }
    return left;
}

/* conditional: binary ["?" expression ":" assignment] */
const glsl_expression *glsl_parse_conditional(glsl_parser *parser) {
    const glsl_expression *operands[3] = {parse_binary(parser, 1)};
    reel_position position = parser->token.position;
    if (!glsl_accept(parser, '?')) {
        return operands[0];
    }
    operands[1] = glsl_parse_expression(parser);
    glsl_expect(parser, ':');
    operands[2] = glsl_parse_assignment(parser);
    return glsl_make_conditional(parser, position, operands);
}

/* assignment: conditional [("=" | "+=" | "-=" | ...) assignment] */
const glsl_expression *glsl_parse_assignment(glsl_parser *parser) {
    nest(parser);
    const glsl_expression *result = glsl_parse_conditional(parser);
    glsl_operator op = compound_assignments[parser->token.kind];
    if (op || parser->token.kind == '=') {
        reel_position position = pass_operator(parser, op);
        result = glsl_make_assignment(parser, position, op, result, glsl_parse_assignment(parser));
    }
    parser->nesting--;
    return result;
}

/* expression: assignment {"," assignment} */
const glsl_expression *glsl_parse_expression(glsl_parser *parser) {
    const glsl_expression *left = glsl_parse_assignment(parser);
    while (parser->token.kind == ',') {
        reel_position position = parser->token.position;
        glsl_advance(parser);
        left = glsl_make_sequence(parser, position, left, glsl_parse_assignment(parser));
    }
    return left;
}
