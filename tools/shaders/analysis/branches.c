/*
 * Reads the text of each function that main reaches, for what needs no data flow: the branches, and the
 * fetches that each guards. A call counts as its function's fetches, so callees go first. They wait on a
 * list, because recursing through calls as well as statements could exhaust the stack.
 */
#include "shaders/analysis/evidence.h"

enum {
    JUMP_RETURN = 1 << 0,
    JUMP_BREAK = 1 << 1,
    JUMP_CONTINUE = 1 << 2
};

/* Of a piece of code. */
typedef struct summary {
    double fetches; /* Inlining can multiply them past any integer. */
    uint8_t jumps;
    bool indexes_variables;
} summary;

typedef struct scanned_function {
    summary body;
    bool is_done;
} scanned_function;

typedef struct scan {
    findings *found;
    bool assume_worst;
    bytes waiting; /* Of function pointers. */
    bool lacks_callee;
} scan;

static summary scan_statement(scan *pass, const glsl_statement *statement);

static void add_summary(summary *total, summary part) {
    total->fetches += part.fetches;
    total->jumps |= part.jumps;
    total->indexes_variables |= part.indexes_variables;
}

static size_t branch_count(const scan *pass) {
    return BYTES_COUNT(&pass->found->branches, found_branch *);
}

static found_branch *record_branch(scan *pass, const void *node, reel_position position,
                                   reel_shader_construct construct, summary guarded, bool is_constant) {
    found_branch *record = findings_branch(pass->found, node);
    if (!record) {
        return NULL;
    }
    record->branch.position = position;
    record->branch.construct = construct;
    record->fetches = guarded.fetches;
    record->jumps = guarded.jumps;
    record->indexes_variables = guarded.indexes_variables;
    if (pass->assume_worst) {
        record->is_live = true;
        record->branch.kind = is_constant ? REEL_SHADER_STATIC : REEL_SHADER_DIVERGENT;
        record->branch.may_be_taken = true;
        record->branch.may_be_skipped = true;
    }
    return record;
}

static void note_worst(findings *found, const glsl_expression *expression) {
    if (expression->kind == GLSL_VARIABLE) {
        note_variable(found, expression);
    } else if (expression->kind == GLSL_FIELD) {
        note_precision(found, expression);
    } else if (expression->kind == GLSL_CALL) {
        note_call(found, expression);
    } else if (expression->kind == GLSL_BUILTIN_CALL) {
        note_builtin_call(found, expression, REEL_SHADER_STATIC, 0);
    } else if (expression->kind == GLSL_INDEX) {
        const glsl_scalar *index = expression->operands[1]->value;
        uint32_t highest = index ? (uint32_t)index->i : glsl_type_length(expression->operands[0]->type) - 1;
        note_index(found, expression, index ? REEL_SHADER_STATIC : REEL_SHADER_DIVERGENT, highest, true);
    }
    if (expression->kind == GLSL_VARIABLE && !expression->type.array_size) {
        note_target(found, expression);
    } else if (expression->kind == GLSL_ASSIGN) {
        note_target(found, expression->operands[0]);
    }
    if (!expression->value && needs_integers(expression)) {
        note_integers(found, expression);
    }
}

static summary summarise_callee(scan *pass, const glsl_function *callee) {
    if (!pass->found->scanned[callee->index].is_done && callee->body) {
        pass->lacks_callee = true;
        bytes_append(&pass->waiting, &callee, sizeof(glsl_function *));
    }
    return pass->found->scanned[callee->index].body;
}

static summary scan_expression(scan *pass, const glsl_expression *expression) {
    summary total = {0};
    if (!expression || (expression->is_arithmetic && !pass->assume_worst)) {
        return total;
    }
    /* A folded `?:` is still a branch, and its dead side may hold fetches. */
    double first_fetches = 0;
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        add_summary(&total, scan_expression(pass, expression->operands[i]));
        first_fetches = i == 0 ? total.fetches : first_fetches;
    }
    if (expression->kind == GLSL_BUILTIN_CALL) {
        total.fetches += glsl_reads_texels(expression->builtin);
    } else if (expression->kind == GLSL_CALL) {
        add_summary(&total, summarise_callee(pass, expression->function));
    } else if (expression->kind == GLSL_INDEX && !expression->operands[1]->value) {
        const glsl_variable *variable = glsl_root_variable(expression);
        total.indexes_variables |= !variable || !glsl_is_any_uniform(variable);
    } else if (expression->kind == GLSL_CONDITIONAL) {
        record_branch(pass, expression, expression->position, REEL_SHADER_CONDITIONAL,
                      (summary){.fetches = total.fetches - first_fetches},
                      expression->operands[0]->value != NULL);
    }
    if (pass->assume_worst) {
        note_worst(pass->found, expression);
    }
    return total;
}

/* Adds to the branches from number `first` on that can jump out of the code being scanned. */
static void add_to_jumping_branches(scan *pass, size_t first, double fetches) {
    for (size_t i = first; i < branch_count(pass); i++) {
        found_branch *record = BYTES_ITEMS(&pass->found->branches, found_branch *)[i];
        record->fetches += record->jumps ? fetches : 0;
    }
}

/* A branch that jumps also guards the rest of the block: all of its fetches, less those up to the branch. */
static summary scan_list(scan *pass, const glsl_statement *first, const glsl_statement *end) {
    summary total = {0};
    size_t first_branch = branch_count(pass);
    for (const glsl_statement *statement = first; statement != end; statement = statement->next) {
        /* No branch guards such a statement, and branch_of_conditional sees to any in it. */
        bool is_plain = statement->kind == GLSL_EXPRESSION || statement->kind == GLSL_DECLARATION;
        if (is_plain && !total.jumps && first == pass->found->shader->main->body->body &&
            !pass->assume_worst) {
            continue;
        }
        size_t next_branch = branch_count(pass);
        add_summary(&total, scan_statement(pass, statement));
        add_to_jumping_branches(pass, next_branch, -total.fetches);
    }
    add_to_jumping_branches(pass, first_branch, total.fetches);
    return total;
}

static bool only_discards(const glsl_statement *statement) {
    while (statement && statement->kind == GLSL_BLOCK) {
        statement = statement->body;
    }
    return statement && statement->kind == GLSL_DISCARD;
}

static summary scan_if(scan *pass, const glsl_statement *statement) {
    summary total = scan_statement(pass, statement->body);
    add_summary(&total, scan_statement(pass, statement->otherwise));
    found_branch *record = record_branch(pass, statement, statement->position, REEL_SHADER_IF, total,
                                         statement->expression->value != NULL);
    if (record) {
        record->branch.only_discards = !statement->otherwise && only_discards(statement->body);
    }
    add_summary(&total, scan_expression(pass, statement->expression));
    return total;
}

/* Some kinds of jump meet their target here, for the code and for its branches from number `first` on. */
static void end_jumps(scan *pass, size_t first, summary *code, uint8_t jumps) {
    for (size_t i = first; i < branch_count(pass); i++) {
        BYTES_ITEMS(&pass->found->branches, found_branch *)[i]->jumps &= ~jumps;
    }
    code->jumps &= ~jumps;
}

static summary scan_loop(scan *pass, const glsl_statement *statement) {
    const glsl_loop *loop = statement->loop;
    size_t first_branch = branch_count(pass);
    summary total = scan_statement(pass, statement->body);
    bool runs_to_its_end = loop->is_counted && !(total.jumps & (JUMP_RETURN | JUMP_BREAK));
    end_jumps(pass, first_branch, &total, JUMP_BREAK | JUMP_CONTINUE);
    add_summary(&total, scan_expression(pass, loop->condition));
    add_summary(&total, scan_expression(pass, loop->step));
    reel_shader_construct construct = loop->tests_last ? REEL_SHADER_DO
                                      : loop->is_while ? REEL_SHADER_WHILE
                                                       : REEL_SHADER_FOR;
    found_branch *record =
        record_branch(pass, statement, statement->position, construct, total, runs_to_its_end);
    if (record) {
        /* Without a counter, it is the data flow that counts them. */
        uint32_t uncounted = pass->assume_worst ? REEL_SHADER_OPEN_ENDED : 0;
        record->branch.iterations = loop->is_counted ? count_iterations(loop) : uncounted;
        record->jumps = 0;
    }
    if (record && pass->assume_worst) {
        note_loop(pass->found, record);
    }
    add_summary(&total, scan_list(pass, loop->init, NULL));
    return total;
}

static bool ends_in_jump(const glsl_statement *statement) {
    while (statement->kind == GLSL_BLOCK && statement->body) {
        for (statement = statement->body; statement->next;) {
            statement = statement->next;
        }
    }
    return statement->kind >= GLSL_RETURN;
}

/* A jump skips the rest of its case and of those that it falls through to, so each such run is a list. */
static summary scan_switch(scan *pass, const glsl_statement *statement) {
    size_t first_branch = branch_count(pass);
    summary total = {0};
    const glsl_statement *first = statement->body;
    for (const glsl_statement *each = first; each; each = each->next) {
        if (!each->next || (each->next->kind == GLSL_CASE && ends_in_jump(each))) {
            add_summary(&total, scan_list(pass, first, each->next));
            first = each->next;
        }
    }
    end_jumps(pass, first_branch, &total, JUMP_BREAK);
    record_branch(pass, statement, statement->position, REEL_SHADER_SWITCH, total,
                  statement->expression->value != NULL);
    add_summary(&total, scan_expression(pass, statement->expression));
    return total;
}

static summary scan_statement(scan *pass, const glsl_statement *statement) {
    if (!statement) {
        return (summary){0};
    }
    switch (statement->kind) {
    case GLSL_BLOCK:
        return scan_list(pass, statement->body, NULL);
    case GLSL_IF:
        return scan_if(pass, statement);
    case GLSL_LOOP:
        return scan_loop(pass, statement);
    case GLSL_SWITCH:
        return scan_switch(pass, statement);
    case GLSL_BREAK:
        return (summary){.jumps = JUMP_BREAK};
    case GLSL_CONTINUE:
        return (summary){.jumps = JUMP_CONTINUE};
    case GLSL_DISCARD:
        if (pass->assume_worst) {
            note_discard(pass->found, statement);
        }
        return (summary){0};
    default: {
        summary total = scan_expression(pass, statement->expression);
        total.jumps = statement->kind == GLSL_RETURN ? JUMP_RETURN : 0;
        return total;
    }
    }
}

/* Takes back the records of a function that must be scanned again, so that its next ones follow its
 * callees'. */
static void forget_branches(scan *pass, size_t first) {
    findings *found = pass->found;
    for (size_t i = first; i < branch_count(pass); i++) {
        map_remove(&found->branches_by_node,
                   (uintptr_t)BYTES_ITEMS(&found->branches, found_branch *)[i]->node);
    }
    found->branches.size = first * sizeof(found_branch *);
}

static void scan_function(scan *pass, const glsl_function *function) {
    size_t first_branch = branch_count(pass);
    pass->found->function = function;
    pass->lacks_callee = false;
    summary body = scan_statement(pass, function->body);
    if (pass->lacks_callee) {
        forget_branches(pass, first_branch);
    } else {
        body.jumps = 0;
        pass->found->scanned[function->index] = (scanned_function){body, true};
    }
}

void find_branches(findings *found, bool assume_worst) {
    const glsl_shader *shader = found->shader;
    const glsl_function *visited = found->function;
    scan pass = {.found = found, .assume_worst = assume_worst};
    found->scanned = arena_array(&found->memory, shader->function_count, sizeof *found->scanned);
    if (!found->scanned) {
        found->out_of_memory = true;
        return;
    }
    scan_list(&pass, shader->globals, NULL);

    /* The first declared goes last on the list and so first: it seldom calls a later one. */
    for (size_t i = shader->function_count; i-- > 0;) {
        if (shader->functions[i]->is_reachable && shader->functions[i]->body) {
            bytes_append(&pass.waiting, &shader->functions[i], sizeof(glsl_function *));
        }
    }
    while (pass.waiting.size > 0 && !pass.waiting.failed) {
        size_t last = BYTES_COUNT(&pass.waiting, glsl_function *) - 1;
        const glsl_function *function = BYTES_ITEMS(&pass.waiting, const glsl_function *)[last];
        if (found->scanned[function->index].is_done) {
            pass.waiting.size -= sizeof(glsl_function *);
        } else {
            scan_function(&pass, function);
        }
    }
    found->out_of_memory |= pass.waiting.failed;
    found->function = visited;
    bytes_free(&pass.waiting);
}

found_branch *branch_of_statement(findings *found, const glsl_statement *statement) {
    if (!found->scanned) {
        find_branches(found, false);
    }
    return findings_branch(found, statement);
}

found_branch *branch_of_conditional(findings *found, const glsl_expression *conditional) {
    if (!found->scanned) {
        find_branches(found, false);
    }
    if (!found->out_of_memory && !map_get(&found->branches_by_node, (uintptr_t)conditional)) {
        scan_expression(&(scan){.found = found}, conditional);
    }
    return findings_branch(found, conditional);
}
