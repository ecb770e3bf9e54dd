/* Makes a machine from a graph, with an instruction of its own for each value. */
#include "arb/vectorize/steps.h"
#include "base/map.h"

#include <stdlib.h>

typedef struct importer {
    machine *code;
    const ir_graph *graph;
    const uint32_t *uses;
    map registers;  /* The bundles of inputs, uniforms and outputs. */
    ir_ref *copies; /* By value: its copy in a temporary, or IR_ZERO. */
} importer;

static void start_computed(machine *code, uint32_t index) {
    machine_value *value = &code->values[index];
    value->group = index;
    value->bundle = index;
    value->lanes = ir_op_is_fetch(value->node.op) ? 1 << value->node.component : 0;
    code->groups[index] = (machine_group){{index}, 1};
    code->bundles[index] = (machine_bundle){FILE_TEMPORARY, .values = {index}, .count = 1};
    for (int i = 0; i < value->node.count; i++) {
        const machine_value *producer = machine_producer(code, value->node.operands[i]);
        if (producer && producer->node.origin == value->node.origin && producer->depth >= value->depth) {
            value->depth = producer->depth + 1;
        }
    }
}

ir_ref machine_add_copy(machine *code, ir_ref source, uint32_t origin) {
    uint32_t index = code->count++;
    ir_node node = {.op = IR_MAD, .count = 3, .operands = {source, IR_ONE, IR_ZERO}, .origin = origin};
    code->values[index] = (machine_value){node, .uses = 1};
    start_computed(code, index);
    return ir_ref_of(index);
}

/* Puts a value in the bundle that stands for a register, which is its own if it is the first there. */
static bool place_in_register(importer *state, uint32_t index, register_file file, uint32_t slot,
                              ir_ref address) {
    machine *code = state->code;
    uint64_t key = (uint64_t)slot << 32 | (uint64_t)address << 3 | file;
    machine_bundle *bundle = map_get(&state->registers, key);
    if (!bundle) {
        bundle = &code->bundles[index];
        *bundle = (machine_bundle){file, slot, address};
    }
    code->values[index].bundle = (uint32_t)(bundle - code->bundles);
    if (file == FILE_OUTPUT) {
        bundle->values[bundle->count++] = index;
    }
    return map_put(&state->registers, key, bundle);
}

static ir_node as_multiply_add(ir_node node) {
    ir_ref *in = node.operands;
    if (node.op == IR_ADD || node.op == IR_SAT) {
        in[2] = node.op == IR_ADD ? in[1] : IR_ZERO;
        in[1] = IR_ONE;
    } else if (node.op != IR_MUL) {
        return node;
    }
    node.saturate |= node.op == IR_SAT;
    node.op = IR_MAD;
    node.count = 3;
    return node;
}

/* There is one address register, so operands that are relative to a second address go through a copy. */
static void keep_one_address(importer *state, ir_node *node) {
    ir_ref kept = IR_ZERO;
    for (int i = 0; i < node->count; i++) {
        ir_ref operand = node->operands[i];
        ir_ref address = machine_bundle_of(state->code, operand)->address;
        kept = kept == IR_ZERO ? address : kept;
        if (address != IR_ZERO && address != kept) {
            ir_ref *copy = &state->copies[ir_index(operand)];
            *copy =
                *copy != IR_ZERO ? *copy : machine_add_copy(state->code, ir_unsigned(operand), node->origin);
            node->operands[i] = ir_neg_if(*copy, ir_is_negated(operand));
        }
    }
}

static bool import_node(importer *state, uint32_t index) {
    machine_value *value = &state->code->values[index];
    value->node = as_multiply_add(*ir_at(state->graph, ir_ref_of(index)));
    value->uses = state->uses[index];
    const ir_node *node = &value->node;
    if (node->op == IR_CONSTANT || value->uses == 0) {
        return true;
    }
    if (ir_op_is_leaf(node->op)) {
        value->lanes = 1 << node->component;
        return place_in_register(state, index, node->op == IR_INPUT ? FILE_INPUT : FILE_UNIFORM, node->slot,
                                 node->operands[0]);
    }
    keep_one_address(state, &value->node);
    start_computed(state->code, index);
    return true;
}

/* The channels of one fetch are neighbours in the graph. */
static void group_channels(machine *code, uint32_t index) {
    const machine_value *value = &code->values[index];
    for (uint32_t other = index - 1; other > 0 && other + 4 > index; other--) {
        const machine_value *earlier = &code->values[other];
        bool is_same = earlier->uses && earlier->node.op == value->node.op &&
                       earlier->node.slot == value->node.slot && earlier->node.origin == value->node.origin;
        for (int i = 0; is_same && i < value->node.count; i++) {
            is_same = earlier->node.operands[i] == value->node.operands[i];
        }
        if (is_same) {
            machine_group *group = &code->groups[earlier->group];
            group->values[group->count++] = index;
            code->groups[index].count = 0;
            code->values[index].group = earlier->group;
            machine_join(code, earlier->bundle, index);
            return;
        }
    }
}

/* For a value that only one output register reads, and with no negation. */
typedef struct destination {
    uint32_t slot;
    uint32_t uses;
    uint8_t lanes;
} destination;

/* A result cannot be read back, so an instruction writes to it only if nothing else reads its values. */
static bool can_write_directly(const machine *code, const destination *destinations,
                               const ir_output *output) {
    const machine_value *value = machine_value_of(code, output->value);
    if (ir_op_is_leaf(value->node.op)) {
        return false;
    }
    const machine_group *group = &code->groups[value->group];
    for (uint32_t i = 0; i < group->count; i++) {
        const machine_value *member = &code->values[group->values[i]];
        const destination *to = &destinations[group->values[i]];
        if (to->uses != member->uses || to->slot != output->slot ||
            (member->lanes && member->lanes != to->lanes)) {
            return false;
        }
    }
    return true;
}

static bool import_output(importer *state, const destination *destinations, const ir_output *output) {
    machine *code = state->code;
    uint32_t index = ir_index(output->value);
    if (output->slot != IR_DISCARD && can_write_directly(code, destinations, output)) {
        bool is_first_lane = (destinations[index].lanes & ((1 << output->lane) - 1)) == 0;
        code->values[index].lanes = destinations[index].lanes;
        return !is_first_lane || place_in_register(state, index, FILE_OUTPUT, output->slot, IR_ZERO);
    }
    index = ir_index(machine_add_copy(code, output->value, state->graph->origin + 1 + output->slot));
    if (output->slot == IR_DISCARD) {
        code->values[index].node.op = IR_KIL;
        code->values[index].node.count = 1;
        code->values[index].bundle = 1;
        return true;
    }
    code->values[index].lanes = 1 << output->lane;
    return place_in_register(state, index, FILE_OUTPUT, output->slot, IR_ZERO);
}

static bool import_outputs(importer *state) {
    const ir_output *outputs = ir_outputs(state->graph);
    destination *destinations = calloc(ir_count(state->graph), sizeof *destinations);
    bool done = destinations != NULL;
    for (size_t i = 0; done && i < ir_output_count(state->graph); i++) {
        destination *to = &destinations[ir_index(outputs[i].value)];
        if (!ir_is_negated(outputs[i].value) && (to->uses == 0 || to->slot == outputs[i].slot)) {
            *to = (destination){outputs[i].slot, to->uses + 1, to->lanes | 1 << outputs[i].lane};
        }
    }
    for (size_t i = 0; done && i < ir_output_count(state->graph); i++) {
        done = import_output(state, destinations, &outputs[i]);
    }
    free(destinations);
    return done;
}

static int compare_groups(const void *first, const void *second, void *context) {
    uint32_t a = *(const uint32_t *)first;
    uint32_t b = *(const uint32_t *)second;
    const machine_value *values = context;
    if (values[a].node.origin != values[b].node.origin) {
        return values[a].node.origin < values[b].node.origin ? -1 : 1;
    }
    if (values[a].depth != values[b].depth) {
        return values[a].depth < values[b].depth ? -1 : 1;
    }
    return a < b ? -1 : a > b;
}

/* A copy may be needed of each relative uniform, each output and each operand that has to be gathered. */
static bool allocate(machine *code, const ir_graph *graph) {
    size_t capacity = ir_count(graph) + ir_output_count(graph);
    for (uint32_t index = 0; index < ir_count(graph); index++) {
        const ir_node *node = ir_at(graph, ir_ref_of(index));
        capacity +=
            node->op == IR_UNIFORM || node->op == IR_DOT || ir_op_is_fetch(node->op) ? node->count : 0;
    }
    code->values = calloc(capacity, sizeof *code->values);
    code->groups = calloc(capacity, sizeof *code->groups);
    code->bundles = calloc(capacity, sizeof *code->bundles);
    code->order = calloc(capacity, sizeof *code->order);
    code->scratch = calloc(capacity, sizeof *code->scratch);
    return code->values && code->groups && code->bundles && code->order && code->scratch;
}

bool machine_import(machine *code, const ir_graph *graph) {
    *code = (machine){.stage = graph->stage, .count = ir_count(graph)};
    uint32_t *uses = ir_count_uses(graph);
    importer state = {code, graph, uses, .copies = calloc(ir_count(graph), sizeof(ir_ref))};
    bool done = uses && state.copies && allocate(code, graph);
    if (done) {
        /* The first two values are constants, which leaves their bundles free for these. */
        code->bundles[0].file = FILE_CONSTANT;
        code->bundles[1].file = FILE_NONE;
    }
    for (uint32_t index = 0; done && index < ir_count(graph); index++) {
        done = import_node(&state, index);
        if (uses[index] && ir_op_is_fetch(code->values[index].node.op)) {
            group_channels(code, index);
        }
    }
    done = done && import_outputs(&state);
    for (uint32_t index = 0; done && index < code->count; index++) {
        if (code->groups[index].count) {
            code->order[code->order_count++] = index;
        }
    }
    if (done) {
        qsort_r(code->order, code->order_count, sizeof *code->order, compare_groups, code->values);
    }
    map_free(&state.registers);
    free(state.copies);
    free(uses);
    return done;
}
