/* One instruction for each group, and an ARL wherever the address changes. */
#include "arb/emit/assembly.h"

/* The values that one operand reads, by lane. */
typedef struct lane_refs {
    ir_ref refs[4];
    uint8_t read;
} lane_refs;

static const reel_arb_opcode OPCODES[] = {
    [IR_MIN] = REEL_ARB_MIN, [IR_MAX] = REEL_ARB_MAX, [IR_ABS] = REEL_ARB_ABS,   [IR_FLR] = REEL_ARB_FLR,
    [IR_FRC] = REEL_ARB_FRC, [IR_SLT] = REEL_ARB_SLT, [IR_SGE] = REEL_ARB_SGE,   [IR_CMP] = REEL_ARB_CMP,
    [IR_LRP] = REEL_ARB_LRP, [IR_KIL] = REEL_ARB_KIL, [IR_XPD] = REEL_ARB_XPD,   [IR_RCP] = REEL_ARB_RCP,
    [IR_RSQ] = REEL_ARB_RSQ, [IR_EX2] = REEL_ARB_EX2, [IR_LG2] = REEL_ARB_LG2,   [IR_POW] = REEL_ARB_POW,
    [IR_SIN] = REEL_ARB_SIN, [IR_COS] = REEL_ARB_COS, [IR_GUARD] = REEL_ARB_MIN, [IR_TEX] = REEL_ARB_TEX,
    [IR_TXP] = REEL_ARB_TXP, [IR_TXB] = REEL_ARB_TXB, [IR_MAD] = REEL_ARB_MAD,   [IR_DDX] = REEL_ARB_DDX,
    [IR_DDY] = REEL_ARB_DDY, [IR_TXL] = REEL_ARB_TXL,
};

static lane_refs in_order(const ir_ref *refs, int count) {
    lane_refs result = {.read = (1 << count) - 1};
    for (int lane = 0; lane < count; lane++) {
        result.refs[lane] = refs[lane];
    }
    return result;
}

static void add_source(asm_instruction *instruction, const machine *code, lane_refs operand) {
    asm_source *source = &instruction->sources[instruction->source_count++];
    *source = (asm_source){FILE_CONSTANT, .read = operand.read};
    for (int lane = 0; lane < 4; lane++) {
        ir_ref ref = operand.refs[lane];
        const machine_value *value = machine_value_of(code, ref);
        if (!(operand.read >> lane & 1)) {
            continue;
        }
        source->negated |= ir_is_negated(ref) << lane;
        if (value->node.op == IR_CONSTANT) {
            source->values[lane] = ir_is_negated(ref) ? -value->node.value : value->node.value;
            source->swizzle[lane] = ref == IR_ZERO ? REEL_ARB_SWIZZLE_ZERO : REEL_ARB_SWIZZLE_ONE;
        } else {
            const machine_bundle *bundle = &code->bundles[value->bundle];
            source->file = bundle->file;
            source->index = bundle->slot;
            source->is_relative = bundle->address != IR_ZERO;
            source->swizzle[lane] = __builtin_ctz(value->lanes);
        }
    }
}

static bool all_are(const lane_refs *operand, ir_ref ref, bool ignore_sign) {
    for (int lane = 0; lane < 4; lane++) {
        if (operand->read >> lane & 1 &&
            (ignore_sign ? ir_unsigned(operand->refs[lane]) : operand->refs[lane]) != ref) {
            return false;
        }
    }
    return true;
}

static bool is_one_operand(const machine *code, const lane_refs *operand) {
    ir_ref refs[4];
    uint32_t count = 0;
    for (int lane = 0; lane < 4; lane++) {
        if (operand->read >> lane & 1) {
            refs[count++] = operand->refs[lane];
        }
    }
    return machine_is_one_operand(code, refs, count);
}

/* Picks MOV, SWZ, ADD, MUL or MAD, by which of the operands do nothing. */
static void write_multiply_add(asm_instruction *instruction, const machine *code, const lane_refs in[3]) {
    bool adds = !all_are(&in[2], IR_ZERO, false);
    for (int side = 0; side < 2; side++) {
        lane_refs product = in[side];
        for (int lane = 0; lane < 4; lane++) {
            product.refs[lane] = ir_neg_if(product.refs[lane], ir_is_negated(in[1 - side].refs[lane]));
        }
        bool is_plain = is_one_operand(code, &product);
        if (all_are(&in[1 - side], IR_ONE, true) && (is_plain || !adds)) {
            instruction->opcode = adds ? REEL_ARB_ADD : is_plain ? REEL_ARB_MOV : REEL_ARB_SWZ;
            add_source(instruction, code, product);
            break;
        }
    }
    if (instruction->source_count == 0) {
        instruction->opcode = adds ? REEL_ARB_MAD : REEL_ARB_MUL;
        add_source(instruction, code, in[0]);
        add_source(instruction, code, in[1]);
    }
    if (adds) {
        add_source(instruction, code, in[2]);
    }
}

static void write_per_lane(asm_instruction *instruction, const machine *code, const machine_group *group) {
    const ir_node *first = machine_first_node(code, group);
    lane_refs in[3] = {0};
    for (uint32_t i = 0; i < group->count; i++) {
        const machine_value *value = &code->values[group->values[i]];
        unsigned lanes = first->op == IR_KIL ? 1u << i : value->lanes;
        for (int operand = 0; operand < first->count; operand++) {
            in[operand].read |= lanes;
            for (int lane = 0; lane < 4; lane++) {
                in[operand].refs[lane] =
                    lanes >> lane & 1 ? value->node.operands[operand] : in[operand].refs[lane];
            }
        }
    }
    if (first->op == IR_MAD) {
        write_multiply_add(instruction, code, in);
        return;
    }
    /* KIL tests all four lanes. */
    for (uint32_t lane = group->count; first->op == IR_KIL && lane < 4; lane++) {
        in[0].refs[lane] = in[0].refs[0];
        in[0].read = 0xF;
    }
    for (int operand = 0; operand < first->count; operand++) {
        add_source(instruction, code, in[operand]);
    }
}

static void write_fetch(asm_instruction *instruction, const machine *code, const ir_node *node) {
    lane_refs coordinate = in_order(node->operands, node->op == IR_TEX ? node->count : node->count - 1);
    if (node->op != IR_TEX) {
        coordinate.refs[3] = node->operands[node->count - 1];
        coordinate.read |= 8;
    }
    instruction->sampler = node->slot;
    add_source(instruction, code, coordinate);
}

static asm_instruction instruction_for(const machine *code, const machine_group *group) {
    const ir_node *node = machine_first_node(code, group);
    const machine_bundle *result = &code->bundles[code->values[group->values[0]].bundle];
    asm_instruction instruction = {OPCODES[node->op], node->saturate, result->file, result->slot};
    for (uint32_t i = 0; i < group->count; i++) {
        instruction.mask |= code->values[group->values[i]].lanes;
    }
    if (ir_op_is_per_lane(node->op) || node->op == IR_XPD) {
        write_per_lane(&instruction, code, group);
    } else if (ir_op_is_fetch(node->op)) {
        write_fetch(&instruction, code, node);
    } else if (node->op == IR_DOT) {
        int half = node->count / 2;
        instruction.opcode = node->count == 6 ? REEL_ARB_DP3 : node->count == 7 ? REEL_ARB_DPH : REEL_ARB_DP4;
        add_source(&instruction, code, in_order(node->operands, half));
        add_source(&instruction, code, in_order(node->operands + half, node->count - half));
    } else {
        for (int i = 0; i < node->count; i++) {
            add_source(&instruction, code, in_order(&node->operands[i], 1));
        }
    }
    return instruction;
}

bool asm_write_instructions(assembly *program, const machine *code) {
    ir_ref loaded = IR_ZERO;
    for (uint32_t position = 0; position < code->order_count; position++) {
        const machine_group *group = &code->groups[code->order[position]];
        ir_ref address = machine_address(code, group);
        if (address != IR_ZERO && address != loaded) {
            asm_instruction load = {REEL_ARB_ARL};
            add_source(&load, code, in_order(&address, 1));
            bytes_append(&program->instructions, &load, sizeof load);
            loaded = address;
        }
        asm_instruction instruction = instruction_for(code, group);
        bytes_append(&program->instructions, &instruction, sizeof instruction);
    }
    return !program->instructions.failed;
}
