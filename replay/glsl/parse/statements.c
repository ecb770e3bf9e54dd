/* Statements, with the one form of loop that Appendix A of the language allows. */
#include "glsl/parse/parser.h"

static void parse_statement(glsl_parser *parser, glsl_statement_list *list);

/* The body of an `if` or a `for`. A declaration may add any number of statements, so it gets a block. */
static const glsl_statement *parse_single(glsl_parser *parser) {
    glsl_position position = parser->token.position;
    glsl_statement_list list = {0};
    parse_statement(parser, &list);
    if (list.first && list.first->kind != GLSL_DECLARATION) {
        return list.first;
    }
    glsl_statement_list outer = {0};
    glsl_statement *block = glsl_add_statement(parser, &outer, GLSL_BLOCK, position);
    block->body = list.first;
    return block;
}

static const glsl_statement *parse_scoped_single(glsl_parser *parser) {
    glsl_scope outer = glsl_enter_scope(parser);
    const glsl_statement *statement = parse_single(parser);
    glsl_leave_scope(parser, outer);
    return statement;
}

/* block: "{" {statement} "}" */
static void parse_braces(glsl_parser *parser, glsl_statement *block) {
    glsl_statement_list list = {0};
    glsl_expect(parser, '{');
    while (!glsl_accept(parser, '}')) {
        parse_statement(parser, &list);
    }
    block->body = list.first;
}

/* "if" "(" expression ")" statement ["else" statement] */
static void parse_if(glsl_parser *parser, glsl_statement *statement) {
    glsl_expect(parser, '(');
    statement->expression = glsl_parse_expression(parser);
    glsl_check_condition(parser, statement->expression);
    glsl_expect(parser, ')');
    statement->body = parse_scoped_single(parser);
    if (glsl_accept_keyword(parser, KEYWORD_ELSE)) {
        statement->otherwise = parse_scoped_single(parser);
    }
}

static bool is_index(const glsl_loop *loop, const glsl_expression *node) {
    return node->kind == GLSL_VARIABLE && node->variable == loop->index;
}

static void parse_loop_start(glsl_parser *parser, glsl_loop *loop) {
    glsl_position position = parser->token.position;
    glsl_statement_list list = {0};
    if (glsl_starts_declaration(parser)) {
        glsl_parse_declaration(parser, &list);
    }
    const glsl_statement *only = list.first;
    if (!only || only->next || !only->expression || !only->expression->is_constant ||
        !(glsl_is_scalar(only->variable->type, GLSL_INT) ||
          glsl_is_scalar(only->variable->type, GLSL_FLOAT))) {
        PARSE_FAIL(parser, position, "a loop must declare one int or float index, set to a constant");
    }
    loop->index = only->variable;
    loop->initializer = only->expression;
    loop->start = *only->expression->value;
}

static void parse_loop_condition(glsl_parser *parser, glsl_loop *loop) {
    glsl_position position = parser->token.position;
    const glsl_expression *node = parser->token.kind == ';' ? NULL : glsl_parse_expression(parser);
    if (!node || node->kind != GLSL_BINARY || node->op < GLSL_LESS || node->op > GLSL_NOT_EQUAL ||
        !is_index(loop, node->operands[0]) || !node->operands[1]->is_constant) {
        PARSE_FAIL(parser, position, "a loop's condition must compare '%s' with a constant",
                   loop->index->name);
    }
    loop->condition = node;
    loop->comparison = node->op;
    loop->limit = *node->operands[1]->value;
    glsl_expect(parser, ';');
}

static bool steps_by_constant(const glsl_expression *node) {
    if (node->kind == GLSL_UNARY) {
        return node->op >= GLSL_PRE_INCREMENT;
    }
    return node->kind == GLSL_ASSIGN && (node->op == GLSL_ADD || node->op == GLSL_SUBTRACT) &&
           node->operands[1]->is_constant;
}

static void parse_loop_increment(glsl_parser *parser, glsl_loop *loop) {
    glsl_position position = parser->token.position;
    const glsl_expression *node = parser->token.kind == ')' ? NULL : glsl_parse_expression(parser);
    if (!node || !steps_by_constant(node) || !is_index(loop, node->operands[0])) {
        PARSE_FAIL(parser, position, "a loop must step '%s' with ++, --, or += or -= a constant",
                   loop->index->name);
    }
    bool is_float = loop->index->type.base == GLSL_FLOAT;
    glsl_scalar one = is_float ? (glsl_scalar){.f = 1.0f} : (glsl_scalar){.i = 1};
    glsl_scalar step = node->kind == GLSL_ASSIGN ? *node->operands[1]->value : one;
    if (node->op == GLSL_SUBTRACT || node->op == GLSL_PRE_DECREMENT || node->op == GLSL_POST_DECREMENT) {
        step = is_float ? (glsl_scalar){.f = -step.f} : (glsl_scalar){.i = (int32_t)(0u - (uint32_t)step.i)};
    }
    loop->increment = node;
    loop->step = step;
}

/* "for" "(" declaration expression ";" expression ")" statement. The body shares the header's scope. */
static void parse_for(glsl_parser *parser, glsl_statement *statement) {
    glsl_loop *loop = glsl_alloc(parser->context, sizeof *loop);
    glsl_scope outer = glsl_enter_scope(parser);
    glsl_expect(parser, '(');
    parse_loop_start(parser, loop);
    parse_loop_condition(parser, loop);
    parse_loop_increment(parser, loop);
    glsl_expect(parser, ')');
    ((glsl_variable *)loop->index)->is_loop_index = true;
    statement->loop = loop;
    parser->loop_depth++;
    statement->body = parser->token.kind == '{' ? glsl_parse_block(parser) : parse_single(parser);
    parser->loop_depth--;
    glsl_leave_scope(parser, outer);
}

/* "return" [expression] ";" */
static void parse_return(glsl_parser *parser, glsl_statement *statement) {
    const glsl_function *function = &parser->function->function;
    if (parser->token.kind != ';') {
        statement->expression = glsl_parse_expression(parser);
    }
    bool is_right =
        function->result.base == GLSL_VOID
            ? !statement->expression
            : statement->expression && glsl_type_equal(statement->expression->type, function->result);
    if (!is_right) {
        PARSE_FAIL(parser, statement->position, "'%s' returns %s", function->name,
                   glsl_type_name(function->result));
    }
    parser->has_returned = true;
    glsl_expect(parser, ';');
}

static void parse_jump(glsl_parser *parser, const glsl_statement *statement) {
    if (statement->kind == GLSL_DISCARD && parser->shader->stage != GLSL_FRAGMENT) {
        PARSE_FAIL(parser, statement->position, "only a fragment shader can discard");
    }
    if (statement->kind != GLSL_DISCARD && !parser->loop_depth) {
        PARSE_FAIL(parser, statement->position, "break and continue belong inside a loop");
    }
    glsl_expect(parser, ';');
}

static void go_deeper(glsl_parser *parser) {
    if (++parser->statement_depth > GLSL_MAX_STATEMENT_DEPTH) {
        PARSE_FAIL(parser, parser->token.position, "statements nest deeper than the limit of %d",
                   GLSL_MAX_STATEMENT_DEPTH);
    }
}

static void parse_statement(glsl_parser *parser, glsl_statement_list *list) {
    glsl_position position = parser->token.position;
    glsl_keyword keyword = glsl_keyword_of(&parser->token);
    go_deeper(parser);
    if (keyword == KEYWORD_WHILE || keyword == KEYWORD_DO) {
        PARSE_FAIL(parser, position, "WebGL 1 has only 'for' loops with constant bounds");
    } else if (keyword >= KEYWORD_IF && keyword != KEYWORD_ELSE) {
        glsl_advance(parser);
    }
    if (keyword == KEYWORD_IF) {
        parse_if(parser, glsl_add_statement(parser, list, GLSL_IF, position));
    } else if (keyword == KEYWORD_FOR) {
        parse_for(parser, glsl_add_statement(parser, list, GLSL_FOR, position));
    } else if (keyword == KEYWORD_RETURN) {
        parse_return(parser, glsl_add_statement(parser, list, GLSL_RETURN, position));
    } else if (keyword == KEYWORD_BREAK) {
        parse_jump(parser, glsl_add_statement(parser, list, GLSL_BREAK, position));
    } else if (keyword == KEYWORD_CONTINUE) {
        parse_jump(parser, glsl_add_statement(parser, list, GLSL_CONTINUE, position));
    } else if (keyword == KEYWORD_DISCARD) {
        parse_jump(parser, glsl_add_statement(parser, list, GLSL_DISCARD, position));
    } else if (parser->token.kind == '{') {
        glsl_scope outer = glsl_enter_scope(parser);
        parse_braces(parser, glsl_add_statement(parser, list, GLSL_BLOCK, position));
        glsl_leave_scope(parser, outer);
    } else if (glsl_accept(parser, ';')) {
        glsl_add_statement(parser, list, GLSL_BLOCK, position);
    } else if (glsl_starts_declaration(parser)) {
        glsl_parse_declaration(parser, list);
    } else {
        const glsl_expression *expression = glsl_parse_expression(parser);
        glsl_add_statement(parser, list, GLSL_EXPRESSION, position)->expression = expression;
        glsl_expect(parser, ';');
    }
    parser->statement_depth--;
}

const glsl_statement *glsl_parse_block(glsl_parser *parser) {
    glsl_statement_list list = {0};
    glsl_statement *block = glsl_add_statement(parser, &list, GLSL_BLOCK, parser->token.position);
    go_deeper(parser);
    parse_braces(parser, block);
    parser->statement_depth--;
    return block;
}

glsl_statement *glsl_add_statement(glsl_parser *parser, glsl_statement_list *list, glsl_statement_kind kind,
                                   glsl_position position) {
    glsl_statement *statement = glsl_alloc(parser->context, sizeof *statement);
    statement->kind = kind;
    statement->position = position;
    if (list->last) {
        list->last->next = statement;
    } else {
        list->first = statement;
    }
    list->last = statement;
    return statement;
}
