/* Loops: section 6.3 of both versions. In 1.00 there is only `for`, under Appendix A. */
#include "glsl/parse/parser.h"

/* condition: expression | ["const"] type NAME "=" assignment */
static const glsl_expression *parse_condition(glsl_parser *parser, glsl_statement_list *init) {
    bool declares = glsl_keyword_of(&parser->token) == KEYWORD_CONST ||
                    (glsl_starts_type(&parser->token) && glsl_peek(parser)->kind == TOKEN_NAME);
    const glsl_expression *condition =
        declares ? glsl_parse_declared_condition(parser, init) : glsl_parse_expression(parser);
    glsl_check_condition(parser, condition);
    return condition;
}

/* Returns whether it has a break or a return of its own. But for a `do`, it shares the header's scope. */
static bool parse_body(glsl_parser *parser, glsl_statement *statement) {
    glsl_loop *outer = parser->loop;
    bool had_break = parser->has_break;
    uint32_t return_count = parser->return_count;
    parser->has_break = false;
    parser->loop = (glsl_loop *)statement->loop;
    if (statement->loop->tests_last) {
        statement->body = glsl_parse_scoped_single(parser);
    } else {
        statement->body = parser->token.kind == '{' ? glsl_parse_block(parser) : glsl_parse_single(parser);
    }
    parser->loop = outer;
    bool has_exit = parser->has_break || parser->return_count > return_count;
    parser->has_break = had_break;
    return has_exit;
}

static noreturn void fail_endless(glsl_parser *parser, reel_position position) {
    PARSE_FAIL(parser, position, "this loop never ends");
}

/* For a `for` or `while` that only its condition can end. The browser refuses those that plainly go on for
 * ever. */
static void check_can_end(glsl_parser *parser, const glsl_statement *statement) {
    const glsl_expression *condition = statement->loop->condition;
    if (!condition || (condition->value && condition->value->i)) {
        fail_endless(parser, statement->position);
    }
    if (condition->kind == GLSL_VARIABLE && ((const variable_record *)condition->variable)->starts_true) {
        LIST_ADD(parser->context, parser->doubtful_conditions, const glsl_expression *) = condition;
    }
}

void glsl_check_doubtful_loops(glsl_parser *parser) {
    for (uint32_t i = 0; i < parser->doubtful_conditions.count; i++) {
        const glsl_expression *condition =
            LIST_ITEMS(parser->doubtful_conditions, const glsl_expression *)[i];
        if (!condition->variable->is_written) {
            fail_endless(parser, condition->position);
        }
    }
}

/* declaration [expression] ";" [expression] */
static void parse_limited_header(glsl_parser *parser, glsl_loop *loop) {
    reel_position position = parser->token.position;
    glsl_statement_list init = {0};
    if (glsl_starts_declaration(parser)) {
        glsl_parse_declaration(parser, &init);
    }
    loop->init = init.first;
    glsl_limit_loop_init(parser, position, loop);

    position = parser->token.position;
    loop->condition = parser->token.kind == ';' ? NULL : glsl_parse_expression(parser);
    glsl_limit_loop_condition(parser, position, loop);
    glsl_expect(parser, ';');

    position = parser->token.position;
    loop->step = parser->token.kind == ')' ? NULL : glsl_parse_expression(parser);
    glsl_limit_loop_step(parser, position, loop);
}

/* (declaration | [expression] ";") [condition] ";" [expression] */
static void parse_header(glsl_parser *parser, glsl_loop *loop) {
    glsl_statement_list init = {0};
    if (glsl_starts_declaration(parser)) {
        glsl_parse_declaration(parser, &init);
    } else if (!glsl_accept(parser, ';')) {
        glsl_parse_expression_statement(parser, &init);
    }
    loop->condition = parser->token.kind == ';' ? NULL : parse_condition(parser, &init);
    glsl_expect(parser, ';');
    loop->step = parser->token.kind == ')' ? NULL : glsl_parse_expression(parser);
    loop->init = init.first;
}

/* "for" "(" header ")" statement */
void glsl_parse_for(glsl_parser *parser, glsl_statement *statement) {
    glsl_loop *loop = glsl_alloc(parser->context, sizeof *loop);
    glsl_scope outer = glsl_enter_scope(parser);
    glsl_expect(parser, '(');
    if (glsl_parses_300(parser)) {
        parse_header(parser, loop);
    } else {
        parse_limited_header(parser, loop);
    }
    glsl_expect(parser, ')');
    statement->loop = loop;
    /* The step's write is forgotten for a while, to see whether the body writes the index too. */
    glsl_variable *index = glsl_has_counting_header(loop) ? (glsl_variable *)loop->init->variable : NULL;
    if (index) {
        index->is_written = false;
    }
    if (!parse_body(parser, statement)) {
        check_can_end(parser, statement);
    }
    if (index) {
        loop->is_counted = !index->is_written;
        index->is_written = true;
    }
    glsl_leave_scope(parser, outer);
}

/* "while" "(" condition ")" statement */
void glsl_parse_while(glsl_parser *parser, glsl_statement *statement) {
    glsl_loop *loop = glsl_alloc(parser->context, sizeof *loop);
    glsl_scope outer = glsl_enter_scope(parser);
    glsl_statement_list init = {0};
    glsl_expect(parser, '(');
    loop->is_while = true;
    loop->condition = parse_condition(parser, &init);
    loop->init = init.first;
    glsl_expect(parser, ')');
    statement->loop = loop;
    if (!parse_body(parser, statement)) {
        check_can_end(parser, statement);
    }
    glsl_leave_scope(parser, outer);
}

/* "do" statement "while" "(" expression ")" ";" */
void glsl_parse_do(glsl_parser *parser, glsl_statement *statement) {
    glsl_loop *loop = glsl_alloc(parser->context, sizeof *loop);
    loop->tests_last = true;
    statement->loop = loop;
    parse_body(parser, statement);
    if (!glsl_accept_keyword(parser, KEYWORD_WHILE)) {
        glsl_fail_unexpected(parser, "'while'");
    }
    glsl_expect(parser, '(');
    loop->condition = glsl_parse_expression(parser);
    glsl_check_condition(parser, loop->condition);
    glsl_expect(parser, ')');
    glsl_expect(parser, ';');
}
