/* Parses a whole shader, then makes the checks that need all of it and lists its interface. */
#include "glsl/parse/parser.h"

static function_record *callee_of(const function_record *record, uint32_t call) {
    return (function_record *)LIST_ITEMS(record->calls, const glsl_expression *)[call]->function;
}

static uint64_t label_count(const glsl_statement *statement) {
    uint64_t count = 0;
    for (const glsl_statement *inner = statement->body; inner; inner = inner->next) {
        count += inner->kind == GLSL_CASE;
    }
    return count;
}

static uint64_t expression_size(const glsl_expression *node) {
    return node ? glsl_expression_size(node) : 0;
}

static uint64_t statements_size(const glsl_statement *statement) {
    uint64_t size = 0;
    for (; statement; statement = statement->next) {
        size += 1 + expression_size(statement->expression);
        size += statements_size(statement->body) + statements_size(statement->otherwise);
        size += statement->kind == GLSL_SWITCH ? glsl_chain_size(label_count(statement)) : 0;
        const glsl_loop *loop = statement->loop;
        if (loop && !loop->is_counted) {
            uint64_t ending = expression_size(loop->condition) + expression_size(loop->step);
            size +=
                statements_size(loop->init) + ending * (1 + loop->continue_count); /* Each may repeat it. */
        }
    }
    return size;
}

/* Its callees' sizes must be known. Each level of calls can multiply the size, so it saturates. */
static uint64_t inlined_size(const function_record *record) {
    uint64_t size = statements_size(record->function.body);
    for (uint32_t i = 0; i < record->calls.count; i++) {
        size += callee_of(record, i)->inlined_size;
    }
    return glsl_saturate(size);
}

/* Finds the longest chain of calls from `record`, which is `level` calls deep itself, and its size. */
static void check_calls(glsl_parser *parser, function_record *record, uint32_t level) {
    uint32_t deepest = 0;
    record->is_being_visited = true;
    for (uint32_t i = 0; i < record->calls.count; i++) {
        reel_position position = LIST_ITEMS(record->calls, const glsl_expression *)[i]->position;
        function_record *callee = callee_of(record, i);
        if (!callee->function.body) {
            PARSE_FAIL(parser, position, "'%s' is called but never defined", callee->function.name);
        }
        if (callee->is_being_visited) {
            PARSE_FAIL(parser, position, "this call of '%s' is recursive", callee->function.name);
        }
        if (!callee->call_depth && level < GLSL_MAX_CALL_DEPTH) {
            check_calls(parser, callee, level + 1);
        }
        if (!callee->call_depth || level + callee->call_depth > GLSL_MAX_CALL_DEPTH) {
            PARSE_FAIL(parser, position, "calls nest deeper than the limit of %d", GLSL_MAX_CALL_DEPTH);
        }
        deepest = callee->call_depth > deepest ? callee->call_depth : deepest;
    }
    record->is_being_visited = false;
    record->call_depth = deepest + 1;
    record->inlined_size = inlined_size(record);
}

static void mark_reachable(function_record *record) {
    record->function.is_reachable = true;
    for (uint32_t i = 0; i < record->calls.count; i++) {
        if (!callee_of(record, i)->function.is_reachable) {
            mark_reachable(callee_of(record, i));
        }
    }
}

static glsl_variable_list variables_with(glsl_parser *parser, glsl_storage storage) {
    glsl_list list = {0};
    for (uint32_t i = 0; i < parser->variables.count; i++) {
        glsl_variable *variable = LIST_ITEMS(parser->variables, glsl_variable *)[i];
        if (variable->storage == storage) {
            LIST_ADD(parser->context, list, glsl_variable *) = variable;
        }
    }
    return (glsl_variable_list){list.items, list.count};
}

static void list_blocks(glsl_parser *parser) {
    glsl_shader *shader = parser->shader;
    for (uint32_t i = 0; i < parser->blocks.count; i++) {
        glsl_block_declaration *block = &LIST_ITEMS(parser->blocks, glsl_block_declaration)[i];
        block->is_active = block->instance && block->instance->is_active;
        for (uint32_t k = 0; !block->instance && k < block->members->field_count; k++) {
            block->is_active |= shader->variables.items[block->first_variable + k]->is_active;
        }
    }
    shader->blocks = parser->blocks.items;
    shader->block_count = parser->blocks.count;
}

/* The translation writes out each constant array that is in use. */
static uint64_t constant_arrays_size(const glsl_shader *shader) {
    uint64_t size = 0;
    for (size_t i = 0; i < shader->variables.count; i++) {
        const glsl_variable *variable = shader->variables.items[i];
        if (variable->value && variable->is_active && glsl_has_array(variable->type)) {
            size += glsl_type_scalars(variable->type);
        }
    }
    return size;
}

static void finish_shader(glsl_parser *parser) {
    glsl_shader *shader = parser->shader;
    if (!shader->main) {
        PARSE_FAIL(parser, parser->token.position, "the shader has no \"void main()\"");
    }
    function_record **functions = parser->functions.items;
    for (uint32_t i = 0; i < parser->functions.count; i++) {
        if (!functions[i]->call_depth) {
            check_calls(parser, functions[i], 1);
        }
    }
    mark_reachable(functions[shader->main->index]);
    shader->inlined_size = functions[shader->main->index]->inlined_size;
    glsl_activate_references(parser);
    shader->frag_data_is_dynamic = parser->loose_frag_data > 0;

    shader->functions = parser->functions.items;
    shader->function_count = parser->functions.count;
    shader->structs = parser->structs.items;
    shader->struct_count = parser->structs.count;
    shader->variables = (glsl_variable_list){parser->variables.items, parser->variables.count};
    shader->globals = parser->globals.first;
    shader->attributes = variables_with(parser, GLSL_ATTRIBUTE);
    shader->uniforms = variables_with(parser, GLSL_UNIFORM);
    shader->varyings = variables_with(parser, GLSL_VARYING);
    for (size_t i = 0; i < shader->varyings.count && shader->stage == REEL_VERTEX; i++) {
        ((glsl_variable *)shader->varyings.items[i])->is_invariant |= parser->context->invariant_all;
    }
    if (glsl_parses_300(parser)) {
        shader->outputs = variables_with(parser, GLSL_FRAGMENT_OUTPUT);
        shader->inlined_size += constant_arrays_size(shader);
        list_blocks(parser);
        glsl_check_doubtful_loops(parser);
    }
    glsl_finish_outputs(parser);
}

/* shader: {declaration} */
void glsl_parse_shader(glsl_context *context, const char *text, size_t length) {
    glsl_parser parser = {.context = context, .shader = context->shader};
    bool is_vertex = context->shader->stage == REEL_VERTEX;
    uint8_t *precisions = parser.scope.default_precisions;
    /* GLSL ES 1.00 section 4.5.3. */
    precisions[GLSL_FLOAT] = is_vertex ? GLSL_HIGHP : GLSL_NO_PRECISION;
    precisions[GLSL_INT] = is_vertex ? GLSL_HIGHP : GLSL_MEDIUMP;
    precisions[GLSL_SAMPLER_2D] = GLSL_LOWP;
    precisions[GLSL_SAMPLER_CUBE] = GLSL_LOWP;

    glsl_preprocessor_start(&parser.preprocessor, context, text, length);
    glsl_advance(&parser);
    while (parser.token.kind != TOKEN_END) {
        glsl_parse_declaration(&parser, &parser.globals);
    }
    finish_shader(&parser);
}
