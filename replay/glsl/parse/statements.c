/* Statements: sections 6.2 to 6.4 of both versions. loops.c has the loops. */
#include "glsl/parse/parser.h"

#include <stdlib.h>

typedef struct label {
    int64_t value; /* INT64_MAX for the default. */
    reel_position position;
} label;

/* A declaration may add any number of statements, so it gets a block. */
const glsl_statement *glsl_parse_single(glsl_parser *parser) {
    reel_position position = parser->token.position;
    glsl_statement_list list = {0};
    glsl_parse_statement(parser, &list);
    if (list.first && list.first->kind != GLSL_DECLARATION) {
        return list.first;
    }
    glsl_statement_list outer = {0};
    glsl_statement *block = glsl_add_statement(parser, &outer, GLSL_BLOCK, position);
    block->body = list.first;
    return block;
}

const glsl_statement *glsl_parse_scoped_single(glsl_parser *parser) {
    glsl_scope outer = glsl_enter_scope(parser);
    const glsl_statement *statement = glsl_parse_single(parser);
    glsl_leave_scope(parser, outer);
    return statement;
}

/* block: "{" {statement} "}" */
static void parse_braces(glsl_parser *parser, glsl_statement *block) {
    glsl_statement_list list = {0};
    glsl_expect(parser, '{');
    while (!glsl_accept(parser, '}')) {
        glsl_parse_statement(parser, &list);
    }
    block->body = list.first;
}

/* A side that is never taken becomes an empty block if it names a variable that the context lacks. */
static const glsl_statement *parse_side(glsl_parser *parser, const glsl_expression *condition, bool side) {
    bool is_untaken = condition->value && (condition->value->i != 0) != side;
    uint32_t stand_ins = parser->stand_in_count;
    uint32_t references = parser->references.count;
    uint32_t calls = parser->function->calls.count;
    parser->untaken_depth += is_untaken;
    const glsl_statement *statement = glsl_parse_scoped_single(parser);
    parser->untaken_depth -= is_untaken;
    if (!is_untaken || parser->stand_in_count == stand_ins) {
        return statement;
    }
    parser->references.count = references;
    parser->function->calls.count = calls;
    return glsl_add_statement(parser, &(glsl_statement_list){0}, GLSL_BLOCK, statement->position);
}

/* "if" "(" expression ")" statement ["else" statement] */
static void parse_if(glsl_parser *parser, glsl_statement *statement) {
    glsl_expect(parser, '(');
    statement->expression = glsl_parse_expression(parser);
    glsl_check_condition(parser, statement->expression);
    glsl_expect(parser, ')');
    statement->body = parse_side(parser, statement->expression, true);
    if (glsl_accept_keyword(parser, KEYWORD_ELSE)) {
        statement->otherwise = parse_side(parser, statement->expression, false);
    }
}

/* label: ("case" expression | "default") ":" */
static label parse_label(glsl_parser *parser, glsl_base base, glsl_statement_list *list) {
    glsl_statement *statement = glsl_add_statement(parser, list, GLSL_CASE, parser->token.position);
    label read = {.value = INT64_MAX, .position = statement->position};
    if (!glsl_accept_keyword(parser, KEYWORD_DEFAULT)) {
        glsl_advance(parser);
        const glsl_expression *value = statement->expression = glsl_parse_expression(parser);
        if (!value->is_constant || !glsl_is_scalar(value->type, base)) {
            PARSE_FAIL(parser, value->position, "a case must be a constant of the switch's type");
        }
        read.value = value->value->i;
    }
    glsl_expect(parser, ':');
    return read;
}

static int compare_labels(const void *a, const void *b) {
    const label *left = a;
    const label *right = b;
    if (left->value != right->value) {
        return left->value < right->value ? -1 : 1;
    }
    return glsl_position_compare(left->position, right->position);
}

static void check_labels_differ(glsl_parser *parser, label *labels, uint32_t count) {
    if (count > 1) {
        qsort(labels, count, sizeof *labels, compare_labels);
    }
    for (uint32_t i = 1; i < count; i++) {
        if (labels[i].value == labels[i - 1].value) {
            PARSE_FAIL(parser, labels[i].position, "the switch already has this label on %s",
                       glsl_name_line(parser->shader->line_map, labels[i - 1].position).text);
        }
    }
}

/* "{" {label {label} statement {statement}} "}" */
static const glsl_statement *parse_cases(glsl_parser *parser, glsl_base base) {
    glsl_statement_list list = {0};
    glsl_list labels = {0};
    bool is_after_label = false;
    glsl_expect(parser, '{');
    while (parser->token.kind != '}' || is_after_label) {
        glsl_keyword keyword = glsl_keyword_of(&parser->token);
        is_after_label = keyword == KEYWORD_CASE || keyword == KEYWORD_DEFAULT;
        if (is_after_label) {
            label read = parse_label(parser, base, &list);
            LIST_ADD(parser->context, labels, label) = read;
        } else if (!labels.count || parser->token.kind == '}') {
            glsl_fail_unexpected(parser, labels.count ? "a statement" : "'case' or 'default'");
        } else {
            glsl_parse_statement(parser, &list);
        }
    }
    check_labels_differ(parser, labels.items, labels.count);
    glsl_advance(parser);
    return list.first;
}

/* "switch" "(" expression ")" cases */
static void parse_switch(glsl_parser *parser, glsl_statement *statement) {
    glsl_expect(parser, '(');
    const glsl_expression *value = statement->expression = glsl_parse_expression(parser);
    if (!glsl_is_scalar_integer(value->type)) {
        PARSE_FAIL(parser, value->position, "a switch takes an int or a uint, not %s",
                   glsl_describe_type(parser, value->type));
    }
    glsl_expect(parser, ')');
    glsl_scope outer = glsl_enter_scope(parser);
    bool had_break = parser->has_break;
    parser->switch_depth++;
    statement->body = parse_cases(parser, value->type.base);
    parser->switch_depth--;
    parser->has_break = had_break;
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
                   glsl_describe_type(parser, function->result));
    }
    parser->return_count++;
    glsl_expect(parser, ';');
}

static void parse_jump(glsl_parser *parser, const glsl_statement *statement) {
    if (statement->kind == GLSL_DISCARD && parser->shader->stage != REEL_FRAGMENT) {
        PARSE_FAIL(parser, statement->position, "only a fragment shader can discard");
    }
    parser->has_break |= statement->kind == GLSL_BREAK;
    bool leaves_switch = statement->kind == GLSL_BREAK && parser->switch_depth;
    if (statement->kind != GLSL_DISCARD && !parser->loop && !leaves_switch) {
        PARSE_FAIL(parser, statement->position, "break and continue belong inside a loop");
    }
    if (statement->kind == GLSL_CONTINUE) {
        parser->loop->continue_count++;
    }
    glsl_expect(parser, ';');
}

static void go_deeper(glsl_parser *parser) {
    if (++parser->statement_depth > GLSL_MAX_STATEMENT_DEPTH) {
        PARSE_FAIL(parser, parser->token.position, "statements nest deeper than the limit of %d",
                   GLSL_MAX_STATEMENT_DEPTH);
    }
}

void glsl_parse_expression_statement(glsl_parser *parser, glsl_statement_list *list) {
    reel_position position = parser->first_operand ? parser->first_operand->position : parser->token.position;
    const glsl_expression *expression = glsl_parse_expression(parser);
    if (glsl_is_block(expression->type)) {
        PARSE_FAIL(parser, position, "a block is not a value");
    }
    glsl_add_statement(parser, list, GLSL_EXPRESSION, position)->expression = expression;
    glsl_expect(parser, ';');
}

void glsl_parse_statement(glsl_parser *parser, glsl_statement_list *list) {
    reel_position position = parser->token.position;
    glsl_keyword keyword = glsl_keyword_of(&parser->token);
    go_deeper(parser);
    if ((keyword == KEYWORD_WHILE || keyword == KEYWORD_DO) && !glsl_parses_300(parser)) {
        PARSE_FAIL(parser, position, "%s has only 'for' loops with constant bounds",
                   parser->shader->webgl2 ? "GLSL ES 1.00 in WebGL" : "WebGL 1");
    } else if (keyword >= KEYWORD_IF) {
        glsl_advance(parser);
    }
    if (keyword == KEYWORD_IF) {
        parse_if(parser, glsl_add_statement(parser, list, GLSL_IF, position));
    } else if (keyword == KEYWORD_FOR) {
        glsl_parse_for(parser, glsl_add_statement(parser, list, GLSL_LOOP, position));
    } else if (keyword == KEYWORD_WHILE) {
        glsl_parse_while(parser, glsl_add_statement(parser, list, GLSL_LOOP, position));
    } else if (keyword == KEYWORD_DO) {
        glsl_parse_do(parser, glsl_add_statement(parser, list, GLSL_LOOP, position));
    } else if (keyword == KEYWORD_SWITCH) {
        parse_switch(parser, glsl_add_statement(parser, list, GLSL_SWITCH, position));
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
        glsl_parse_expression_statement(parser, list);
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
                                   reel_position position) {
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
