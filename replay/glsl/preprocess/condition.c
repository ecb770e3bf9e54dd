/* The integer expressions of #if, #elif and #line. */
#include "glsl/preprocess/preprocessor.h"

typedef struct evaluator {
    glsl_context *context;
    glsl_expander *expander;
    glsl_token *token;
    uint32_t depth;
    uint32_t unevaluated; /* Inside the side of && or || that does not count, where little is an error. */
} evaluator;

static int32_t evaluate_binary(evaluator *state, int lowest_precedence);

static void advance(evaluator *state) {
    glsl_expand_next(state->expander, state->token);
}

/* 0 for what is not a binary operator. */
static int precedence_of(uint8_t kind) {
    static const uint8_t precedences[256] = {
        [TOKEN_OR] = 1,
        [TOKEN_AND] = 2,
        ['|'] = 3,
        ['^'] = 4,
        ['&'] = 5,
        [TOKEN_EQUAL] = 6,
        [TOKEN_NOT_EQUAL] = 6,
        ['<'] = 7,
        ['>'] = 7,
        [TOKEN_LESS_EQUAL] = 7,
        [TOKEN_GREATER_EQUAL] = 7,
        [TOKEN_SHIFT_LEFT] = 8,
        [TOKEN_SHIFT_RIGHT] = 8,
        ['+'] = 9,
        ['-'] = 9,
        ['*'] = 10,
        ['/'] = 10,
        ['%'] = 10,
    };
    return precedences[kind];
}

static int32_t evaluate_operand(evaluator *state, const glsl_token *token) {
    if (token->name) {
        if (!state->unevaluated) {
            glsl_fail(state->context, token->position, "'%s' is not a macro; test it with defined(%s)",
                      token->name->text, token->name->text);
        }
        return 0;
    }
    glsl_number number =
        token->kind == TOKEN_NUMBER ? glsl_read_number(state->context, token) : (glsl_number){0};
    if ((number.base != GLSL_INT && number.base != GLSL_UINT) || number.overflows) {
        glsl_fail(state->context, token->position, "expected an integer of at most 32 bits");
    }
    return number.value.i;
}

/* unary: ("+" | "-" | "~" | "!") unary | "(" binary ")" | NUMBER */
static int32_t evaluate_unary(evaluator *state) {
    glsl_token token = *state->token;
    if (++state->depth > GLSL_MAX_NESTING) {
        glsl_fail(state->context, token.position, "the expression nests deeper than the limit of %d",
                  GLSL_MAX_NESTING);
    }
    int32_t value;
    if (token.kind == '+' || token.kind == '-' || token.kind == '~' || token.kind == '!') {
        advance(state);
        value = evaluate_unary(state);
        if (token.kind == '-') {
            value = (int32_t)(0u - (uint32_t)value);
        } else if (token.kind != '+') {
            value = token.kind == '~' ? ~value : !value;
        }
    } else if (token.kind == '(') {
        advance(state);
        value = evaluate_binary(state, 1);
        if (state->token->kind != ')') {
            glsl_fail(state->context, state->token->position, "expected ')'");
        }
        advance(state);
    } else {
        value = evaluate_operand(state, &token);
        advance(state);
    }
    state->depth--;
    return value;
}

static int64_t undefined_result(evaluator *state, const glsl_token *op, const char *cause) {
    if (!state->unevaluated) {
        glsl_fail(state->context, op->position, "%s", cause);
    }
    return 0;
}

static int64_t apply(evaluator *state, const glsl_token *op, int64_t left, int64_t right) {
    switch (op->kind) {
    case TOKEN_OR:
        return left || right;
    case TOKEN_AND:
        return left && right;
    case '|':
        return left | right;
    case '^':
        return left ^ right;
    case '&':
        return left & right;
    case TOKEN_EQUAL:
        return left == right;
    case TOKEN_NOT_EQUAL:
        return left != right;
    case '<':
        return left < right;
    case '>':
        return left > right;
    case TOKEN_LESS_EQUAL:
        return left <= right;
    case TOKEN_GREATER_EQUAL:
        return left >= right;
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    case TOKEN_SHIFT_LEFT:
    case TOKEN_SHIFT_RIGHT:
        if (right < 0 || right > 31) {
            return undefined_result(state, op, "a shift must be by 0 to 31 bits");
        }
        return op->kind == TOKEN_SHIFT_LEFT ? (uint32_t)left << right : (uint32_t)left >> right;
    default:
        if (right == 0) {
            return undefined_result(state, op, "division by zero");
        }
        if (op->kind == '%') {
            return left % right;
        }
        return left / right > INT32_MAX ? INT32_MAX : left / right;
    }
}

/* binary: unary {OPERATOR unary} */
static int32_t evaluate_binary(evaluator *state, int lowest_precedence) {
    int32_t left = evaluate_unary(state);
    while (precedence_of(state->token->kind) >= lowest_precedence) {
        glsl_token op = *state->token;
        bool decided = (op.kind == TOKEN_OR && left) || (op.kind == TOKEN_AND && !left);
        advance(state);
        state->unevaluated += decided;
        int32_t right = evaluate_binary(state, precedence_of(op.kind) + 1);
        state->unevaluated -= decided;
        left = (int32_t)(uint32_t)apply(state, &op, left, right);
    }
    return left;
}

int32_t glsl_evaluate_condition(glsl_expander *expander, glsl_token *token) {
    evaluator state = {.context = expander->preprocessor->context, .expander = expander, .token = token};
    return evaluate_binary(&state, 1);
}
