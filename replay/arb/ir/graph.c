/* Keeps each distinct node of a graph once, and finds which nodes are used. */
#include "arb/ir/graph.h"

#include <stdlib.h>
#include <string.h>

/* The first two operands may change places. They stay in the source's order, which keeps lanes alike. */
static bool commutes(const ir_node *node) {
    return node->op == IR_ADD || node->op == IR_MUL || node->op == IR_MAD || node->op == IR_MIN ||
           node->op == IR_MAX;
}

static ir_ref sorted_operand(const ir_node *node, int i) {
    bool swap = i < 2 && commutes(node) && node->operands[0] > node->operands[1];
    return node->operands[swap ? 1 - i : i];
}

static size_t hash_node(const ir_node *node) {
    uint64_t hash = (uint64_t)node->slot << 16 | (uint64_t)node->component << 8 | node->op;
    for (int i = 0; i < node->count; i++) {
        hash = (hash ^ hash >> 29) * 0x9E3779B97F4A7C15u + sorted_operand(node, i);
    }
    return (size_t)((hash ^ hash >> 29) * 0x9E3779B97F4A7C15u >> 32);
}

static bool nodes_equal(const ir_node *a, const ir_node *b) {
    if (a->op != b->op || a->count != b->count || a->component != b->component || a->slot != b->slot ||
        a->saturate != b->saturate) {
        return false;
    }
    for (int i = 0; i < a->count; i++) {
        if (sorted_operand(a, i) != sorted_operand(b, i)) {
            return false;
        }
    }
    return true;
}

/* The table's entry for this node, or the empty one where it belongs. */
static uint32_t *table_entry(const ir_graph *graph, const ir_node *node) {
    size_t mask = graph->table_size - 1;
    size_t at = hash_node(node) & mask;
    while (graph->table[at] && !nodes_equal(ir_at(graph, ir_ref_of(graph->table[at] - 1)), node)) {
        at = (at + 1) & mask;
    }
    return &graph->table[at];
}

static bool grow_table(ir_graph *graph) {
    size_t size = graph->table_size ? graph->table_size * 4 : 512;
    uint32_t *table = calloc(size, sizeof *table);
    if (!table) {
        return false;
    }
    free(graph->table);
    graph->table = table;
    graph->table_size = size;
    for (uint32_t index = 0; index < ir_count(graph); index++) {
        *table_entry(graph, ir_at(graph, ir_ref_of(index))) = index + 1;
    }
    return true;
}

bool ir_init(ir_graph *graph, reel_stage stage) {
    *graph = (ir_graph){.stage = stage};
    ir_intern(graph, &(ir_node){.op = IR_CONSTANT, .value = 0, .facts = IR_BOOLEAN});
    ir_intern(graph, &(ir_node){.op = IR_CONSTANT, .value = 1, .facts = IR_BOOLEAN});
    return !graph->failed;
}

void ir_free(ir_graph *graph) {
    bytes_free(&graph->nodes);
    bytes_free(&graph->outputs);
    free(graph->table);
    *graph = (ir_graph){0};
}

ir_ref ir_intern(ir_graph *graph, const ir_node *node) {
    ir_node copy = *node;
    if (graph->failed || (ir_count(graph) * 2 >= graph->table_size && !grow_table(graph))) {
        graph->failed = true;
        return IR_ZERO;
    }
    uint32_t *entry = table_entry(graph, &copy);
    if (*entry == 0) {
        copy.origin = graph->origin;
        if (!bytes_append(&graph->nodes, &copy, sizeof copy)) {
            graph->failed = true;
            return IR_ZERO;
        }
        *entry = ir_count(graph);
    }
    return ir_ref_of(*entry - 1);
}

bool ir_find(const ir_graph *graph, const ir_node *node, ir_ref *found) {
    uint32_t entry = *table_entry(graph, node);
    if (entry) {
        *found = ir_ref_of(entry - 1);
    }
    return entry != 0;
}

void ir_add_output(ir_graph *graph, uint32_t slot, uint32_t lane, ir_ref value) {
    ir_output output = {slot, lane, value};
    if (!bytes_append(&graph->outputs, &output, sizeof output)) {
        graph->failed = true;
    }
}

uint32_t *ir_count_uses(const ir_graph *graph) {
    uint32_t *uses = calloc(ir_count(graph), sizeof *uses);
    if (!uses) {
        return NULL;
    }
    for (size_t i = 0; i < ir_output_count(graph); i++) {
        uses[ir_index(ir_outputs(graph)[i].value)]++;
    }
    for (uint32_t index = ir_count(graph); index-- > 0;) {
        const ir_node *node = ir_at(graph, ir_ref_of(index));
        for (int i = 0; uses[index] && i < node->count; i++) {
            uses[ir_index(node->operands[i])]++;
        }
    }
    return uses;
}

bool *ir_find_position_nodes(const ir_graph *graph) {
    bool *marked = calloc(ir_count(graph), sizeof *marked);
    if (!marked) {
        return NULL;
    }
    for (size_t i = 0; i < ir_output_count(graph); i++) {
        const ir_output *output = &ir_outputs(graph)[i];
        marked[ir_index(output->value)] |= output->slot == IR_POSITION;
    }
    for (uint32_t index = ir_count(graph); index-- > 0;) {
        const ir_node *node = ir_at(graph, ir_ref_of(index));
        for (int i = 0; marked[index] && i < node->count; i++) {
            marked[ir_index(node->operands[i])] = true;
        }
    }
    return marked;
}
