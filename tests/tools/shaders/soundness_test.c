/*
 * Makes random shaders, and runs each for several uniforms and varyings with an interpreter of its own. Runs
 * that meet at a branch must agree there as far as its kind promises.
 */
#include "base/map.h"
#include "support/scratch.h"
#include "tools/shaders/describe.h"

#include <criterion/criterion.h>
#include <string.h>

enum {
    SHADERS = 1000,
    MAX_NODES = 200,
    MAX_NESTING = 3,
    ITERATIONS = 3,
    INPUT_VALUES = 4
};

/* The first four can be written. */
static const char *const operands[] = {"c.x", "c.y", "c.z", "c.w",      "u.x", "v.x",
                                       "0.0", "1.0", "2.0", "float(i)", "c[i]"};

enum {
    VARIABLES = 4,
    UNIFORM = 4,
    VARYING,
    ZERO,
    INDEX = ZERO + 3, /* These two only inside a loop. */
    ELEMENT
};

typedef enum node_kind {
    ASSIGN,
    IF,
    FOR,
    WHILE, /* These three are in GLSL ES 3.00 only. */
    DO,
    SWITCH,
    CALL,
    RETURN,
    BREAK,
    CONTINUE,
    NO_JUMP
} node_kind;

/*
 * A statement. An assignment is `target = left - right`, and a condition is `left < right`. A switch has two
 * cases, of which the first falls through unless it jumps.
 */
typedef struct node {
    node_kind kind;
    uint32_t line;
    int target;
    int left;
    int right;
    struct node *body;
    struct node *otherwise;
    struct node *next;
} node;

typedef struct program {
    uint64_t seed;
    bool is_300;
    node nodes[MAX_NODES];
    size_t node_count;
    node *function;
    node *main;
    bytes source;
    uint32_t lines;
} program;

typedef struct machine {
    const program *code;
    const reel_classification *result;
    float values[INDEX + 1];
    map outcomes;
    size_t comparisons;
} machine;

static uint32_t pick(program *made, uint32_t count) {
    return test_random(&made->seed) % count;
}

static void add_line(program *made, const char *format, const char *a, const char *b, const char *c) {
    bytes_printf(&made->source, format, a, b, c);
    bytes_puts(&made->source, "\n");
    made->lines++;
}

static node *make_block(program *made, int nesting, bool in_loop);

static void fill_node(program *made, node *added, int nesting, bool in_loop) {
    static const char *const simple[] = {
        [CALL] = "f();", [RETURN] = "return;", [BREAK] = "break;", [CONTINUE] = "continue;"};
    const char *left = operands[added->left];
    const char *right = operands[added->right];
    if (added->kind == ASSIGN) {
        add_line(made, "%s = %s - %s;", operands[added->target], left, right);
    } else if (added->kind == IF) {
        add_line(made, "if (%s < %s)", left, right, "");
        added->body = make_block(made, nesting + 1, in_loop);
        if (pick(made, 3) == 0) {
            add_line(made, "else", "", "", "");
            added->otherwise = make_block(made, nesting + 1, in_loop);
        }
    } else if (added->kind == FOR) {
        add_line(made, "for (int i = 0; i < 3; i++)", "", "", "");
        added->body = make_block(made, nesting + 1, true);
    } else if (added->kind == WHILE || added->kind == DO) {
        /* The conditions do not see the index, which is stepped first so that `continue` cannot skip that. */
        const char *test = added->kind == DO
                               ? "{ int next = 0; do { int i = next++;"
                               : "{ int next = 0; while (next < 3 && %s < %s) { int i = next++;";
        add_line(made, test, left, right, "");
        added->body = make_block(made, nesting + 1, true);
        add_line(made, added->kind == DO ? "} while (next < 3 && %s < %s); }" : "} }", left, right, "");
    } else if (added->kind == SWITCH) {
        add_line(made, "switch (int(%s - %s)) { case 0:", left, right, "");
        added->body = make_block(made, nesting + 1, in_loop);
        add_line(made, "case 1:", "", "", "");
        added->otherwise = make_block(made, nesting + 1, in_loop);
        add_line(made, "}", "", "", "");
    } else {
        add_line(made, simple[added->kind], "", "", "");
    }
}

static node *make_block(program *made, int nesting, bool in_loop) {
    static const node_kind kinds[] = {ASSIGN, ASSIGN, ASSIGN, ASSIGN, IF,    IF,
                                      IF,     FOR,    CALL,   RETURN, BREAK, CONTINUE};
    node *first = NULL;
    node **link = &first;
    add_line(made, "{", "", "", "");
    for (uint32_t count = nesting ? 1 + pick(made, 3) : 6; count > 0 && made->node_count < MAX_NODES;
         count--) {
        node_kind kind = kinds[pick(made, COUNT_OF(kinds))];
        if (made->is_300 && (kind == IF || kind == FOR) && pick(made, 2) == 0) {
            kind = kind == IF ? SWITCH : pick(made, 2) ? WHILE : DO;
        }
        bool fits = kind >= IF && kind <= SWITCH ? nesting < MAX_NESTING
                    : kind == CALL               ? made->function != NULL
                                                 : nesting > 0 && count == 1 && (in_loop || kind == RETURN);
        uint32_t operand_count = in_loop ? COUNT_OF(operands) : INDEX;
        node *added = *link = &made->nodes[made->node_count++];
        *added = (node){.kind = fits ? kind : ASSIGN, .line = made->lines + 1};
        added->target = in_loop && pick(made, 8) == 0 ? ELEMENT : (int)pick(made, VARIABLES);
        added->left = (int)pick(made, operand_count);
        added->right = (int)pick(made, operand_count);
        fill_node(made, added, nesting, in_loop);
        link = &added->next;
    }
    add_line(made, "}", "", "", "");
    return first;
}

static float *value_of(machine *run, int operand) {
    return &run->values[operand == ELEMENT ? (int)run->values[INDEX] : operand];
}

/* A path is the calls and iterations that lead to a point. */
static uint64_t extend_path(uint64_t path, uint64_t step) {
    return (path ^ path >> 29) * 0x9E3779B97F4A7C15u + step + 1;
}

static void check_outcome(machine *run, const node *at, uint64_t path, int outcome) {
    static char marks[ITERATIONS + 1];
    const reel_shader_branch *branch = NULL;
    for (size_t i = 0; i < run->result->branch_count; i++) {
        branch = run->result->branches[i].position.line == at->line ? &run->result->branches[i] : branch;
    }
    if (!branch || !(outcome ? branch->may_be_taken : branch->may_be_skipped)) {
        cr_assert_fail("line %u did what it cannot:\n%s", at->line, run->code->source.data);
    } else if (branch->kind != REEL_SHADER_DIVERGENT) {
        uint64_t key = extend_path(path, at->line);
        key = branch->kind == REEL_SHADER_UNIFORM ? extend_path(key, (uint64_t)run->values[UNIFORM]) : key;
        const char *earlier = map_get(&run->outcomes, key);
        if (earlier && earlier != &marks[outcome]) {
            cr_assert_fail("line %u is not %s:\n%s", at->line, reel_shader_variation_name(branch->kind),
                           run->code->source.data);
        }
        run->comparisons += earlier != NULL;
        map_put(&run->outcomes, key, &marks[outcome]);
    }
}

static node_kind run_block(machine *run, const node *first, uint64_t path);

static float difference_at(machine *run, const node *at) {
    return *value_of(run, at->left) - *value_of(run, at->right);
}

static node_kind run_loop(machine *run, const node *loop, uint64_t path) {
    float outer_index = run->values[INDEX];
    node_kind jump = NO_JUMP;
    int count = 0;
    for (; count < ITERATIONS && jump != BREAK && jump != RETURN; count++) {
        if ((loop->kind == WHILE || (loop->kind == DO && count > 0)) && difference_at(run, loop) >= 0) {
            break;
        }
        run->values[INDEX] = (float)count;
        jump = run_block(run, loop->body, extend_path(path, (uint64_t)count));
        run->values[INDEX] = outer_index;
    }
    check_outcome(run, loop, path, count);
    return jump == RETURN ? RETURN : NO_JUMP;
}

static node_kind run_switch(machine *run, const node *at, uint64_t path) {
    float value = difference_at(run, at);
    int outcome = value == 0 ? 1 : value == 1 ? 2 : 0;
    check_outcome(run, at, path, outcome);
    /* Those who fall into a case have met those who jump to it. */
    node_kind jump = outcome == 1 ? run_block(run, at->body, path) : NO_JUMP;
    jump = outcome && jump == NO_JUMP ? run_block(run, at->otherwise, path) : jump;
    return jump == BREAK ? NO_JUMP : jump;
}

static node_kind run_block(machine *run, const node *first, uint64_t path) {
    node_kind jump = NO_JUMP;
    for (const node *at = first; at && jump == NO_JUMP; at = at->next) {
        float difference = difference_at(run, at);
        if (at->kind == ASSIGN) {
            *value_of(run, at->target) = difference;
        } else if (at->kind == IF) {
            check_outcome(run, at, path, difference < 0);
            jump = run_block(run, difference < 0 ? at->body : at->otherwise, path);
        } else if (at->kind == SWITCH) {
            jump = run_switch(run, at, path);
        } else if (at->kind >= FOR && at->kind <= DO) {
            jump = run_loop(run, at, path);
        } else if (at->kind == CALL) {
            run_block(run, run->code->function, extend_path(path, at->line));
        } else {
            jump = at->kind;
        }
    }
    return jump;
}

static void expect_agreement(bool is_300) {
    size_t comparisons = 0;
    for (uint64_t seed = 1; seed <= SHADERS; seed++) {
        program made = {.seed = seed, .is_300 = is_300};
        add_line(&made, is_300 ? "#version 300 es" : "", "", "", "");
        add_line(&made, "precision highp float; uniform vec4 u; %s vec4 v; vec4 c = vec4(0);",
                 is_300 ? "in" : "varying", "", "");
        add_line(&made, "void f()", "", "", "");
        made.function = make_block(&made, 0, false);
        add_line(&made, "void main()", "", "", "");
        made.main = make_block(&made, 0, false);

        machine run = {.code = &made, .result = classified(bytes_text(&made.source))};
        for (int input = 0; input < INPUT_VALUES * INPUT_VALUES; input++) {
            int uniform = input / INPUT_VALUES;
            float values[] = {0, 0, 0, 0, (float)uniform, (float)(input % INPUT_VALUES - 1), 0, 1, 2, 0};
            memcpy(run.values, values, sizeof values);
            run_block(&run, made.main, 0);
        }
        comparisons += run.comparisons;
        map_free(&run.outcomes);
        bytes_free(&made.source);
    }
    cr_assert_gt(comparisons, 10 * SHADERS, "calling every branch divergent would prove nothing");
}

Test(soundness, runs_agree_wherever_a_branch_is_not_divergent) {
    expect_agreement(false);
}

Test(soundness, runs_agree_in_general_loops_and_switches) {
    expect_agreement(true);
}
