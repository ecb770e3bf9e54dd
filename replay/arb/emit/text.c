/* Prints a program in cgc's manner: #var lines, an array in which c[n] is program.local[n], and R0 up. */
#include "api/api.h"
#include "arb/emit/assembly.h"
#include "base/json_writer.h"

#include <string.h>

static const char LANE_NAMES[] = "xyzw01";

const char *reel_arb_opcode_name(unsigned opcode) {
    static const char *const NAMES[] = {"ABS", "ADD", "ARL", "CMP", "COS", "DP3", "DP4", "DPH", "EX2",
                                        "FLR", "FRC", "KIL", "LG2", "LRP", "MAD", "MAX", "MIN", "MOV",
                                        "MUL", "POW", "RCP", "RSQ", "SGE", "SIN", "SLT", "SWZ", "TEX",
                                        "TXB", "TXP", "XPD", "DDX", "DDY", "TXL"};
    _Static_assert(COUNT_OF(NAMES) == REEL_ARB_OPCODE_COUNT, "a name for each opcode");
    return opcode < COUNT_OF(NAMES) ? NAMES[opcode] : NULL;
}

arb_lane_names arb_binding_lanes(const reel_arb_binding *binding) {
    arb_lane_names names = {0};
    for (int i = 0; i < binding->type.rows; i++) {
        names.text[i] = binding->lanes[i] == REEL_ARB_NO_LANE ? '_' : LANE_NAMES[binding->lanes[i]];
    }
    return names;
}

static void print_cg_type(bytes *out, reel_arb_type type) {
    bytes_puts(out, type.scalar == GL_FLOAT          ? "float"
                    : type.scalar == GL_INT          ? "int"
                    : type.scalar == GL_UNSIGNED_INT ? "uint"
                    : type.scalar == GL_BOOL         ? "bool"
                    : type.scalar == GL_SAMPLER_CUBE ? "samplerCUBE"
                                                     : type.name);
    if (type.columns > 1) {
        bytes_printf(out, "%dx%d", type.columns, type.rows);
    } else if (type.rows > 1) {
        bytes_printf(out, "%d", type.rows);
    }
}

static void print_varying_place(bytes *out, const reel_arb_binding *binding, reel_stage stage) {
    bytes_printf(out, "$%s.TEX%u : TEX%u", stage == REEL_VERTEX ? "vout" : "vin", binding->index,
                 binding->index);
    arb_lane_names lanes = arb_binding_lanes(binding);
    if (strncmp(lanes.text, LANE_NAMES, binding->type.rows) != 0) {
        bytes_printf(out, ".%s", lanes.text);
    }
}

static void print_binding(bytes *out, const reel_arb_binding *binding, reel_stage stage) {
    reel_arb_type type = binding->type;
    bool is_column = binding->kind == REEL_ARB_VARYING && type.columns > 1;
    uint32_t per_element = is_column ? type.columns : 1;
    type.columns /= per_element;
    bytes_puts(out, "#var ");
    print_cg_type(out, type);
    bytes_printf(out, " %s", binding->name);
    if (type.array_size) {
        bytes_printf(out, "[%u]", binding->element / per_element);
    }
    if (is_column) {
        bytes_printf(out, "[%u]", binding->element % per_element);
    }
    bytes_puts(out, " : ");
    if (binding->kind == REEL_ARB_ATTRIBUTE) {
        bytes_printf(out, "$vin.ATTR%u : ATTR%u", binding->index, binding->index);
    } else if (binding->kind == REEL_ARB_VARYING) {
        print_varying_place(out, binding, stage);
    } else if (binding->kind == REEL_ARB_SAMPLER) {
        bytes_printf(out, " : texunit %u", binding->index);
    } else {
        bytes_printf(out, "%s : c[%u]", binding->by_rows ? "ROWS" : "", binding->index);
    }
    if (binding->count * type.columns > 1) {
        bytes_printf(out, ", %u", binding->count * type.columns);
    }
    bytes_puts(out, " : -1 : 1\n");
}

static void print_locals(bytes *out, uint32_t first, uint32_t count) {
    if (count == 1) {
        bytes_printf(out, "program.local[%u]", first);
    } else {
        bytes_printf(out, "program.local[%u..%u]", first, first + count - 1);
    }
}

static void print_parameters(bytes *out, const assembly *program) {
    uint32_t constant_count = BYTES_COUNT(&program->constants, asm_constant);
    if (program->direct_locals + constant_count == 0) {
        return;
    }
    bytes_printf(out, "PARAM c[%u] = { ", program->direct_locals + constant_count);
    if (program->direct_locals) {
        print_locals(out, 0, program->direct_locals);
    }
    for (uint32_t i = 0; i < constant_count; i++) {
        const asm_constant *constant = &BYTES_ITEMS(&program->constants, asm_constant)[i];
        bytes_puts(out, i + program->direct_locals ? ",\n\t\t{ " : "{ ");
        for (uint32_t lane = 0; lane < constant->count; lane++) {
            json_append_shortest(out, constant->values[lane], true);
            bytes_puts(out, lane + 1 < constant->count ? ", " : " }");
        }
    }
    bytes_puts(out, " };\n");
}

/* An array that is addressed relatively has a name of its own, which keeps offsets within the grammar's. */
static void print_declarations(bytes *out, const assembly *program) {
    print_parameters(out, program);
    for (size_t i = 0; i < BYTES_COUNT(&program->layout->uniforms, arb_uniform); i++) {
        const arb_uniform *uniform = &BYTES_ITEMS(&program->layout->uniforms, arb_uniform)[i];
        if (uniform->slot == uniform->variable_slot && program->in_array[uniform->slot]) {
            uint32_t first = program->registers[uniform->slot];
            bytes_printf(out, "PARAM c%u[%u] = { ", first, uniform->variable_slots);
            print_locals(out, first, uniform->variable_slots);
            bytes_puts(out, " };\n");
        }
    }
    for (uint32_t i = 0; i < program->temporaries; i++) {
        bytes_printf(out, "TEMP R%u;\n", i);
    }
    if (program->counts.of[REEL_ARB_ADDRESS_REGISTERS]) {
        bytes_puts(out, "ADDRESS A0;\n");
    }
}

static void print_uniform(bytes *out, const assembly *program, const asm_source *source) {
    if (!program->in_array[source->index]) {
        bytes_printf(out, "c[%u]", program->registers[source->index]);
        return;
    }
    uint32_t first = arb_uniform_at(program->layout, source->index)->variable_slot;
    uint32_t offset = source->index - first;
    bytes_printf(out, "c%u[", program->registers[first]);
    if (source->is_relative) {
        bytes_puts(out, offset ? "A0.x + " : "A0.x");
    }
    if (offset || !source->is_relative) {
        bytes_printf(out, "%u", offset);
    }
    bytes_puts(out, "]");
}

static void print_register(bytes *out, const assembly *program, const asm_source *source) {
    if (source->file == FILE_TEMPORARY) {
        bytes_printf(out, "R%u", source->index);
    } else if (source->file == FILE_CONSTANT) {
        bytes_printf(out, "c[%u]", program->direct_locals + source->index);
    } else if (source->file == FILE_UNIFORM) {
        print_uniform(out, program, source);
    } else if (program->layout->shader->stage == REEL_VERTEX) {
        bytes_printf(out, "vertex.attrib[%u]", source->index);
    } else if (source->index == IR_FRAG_COORD) {
        bytes_puts(out, "fragment.position");
    } else if (source->index == IR_FACING) {
        bytes_puts(out, "fragment.facing");
    } else {
        bytes_printf(out, "fragment.texcoord[%u]", source->index);
    }
}

static void print_swizzle(bytes *out, const uint8_t swizzle[4]) {
    char lanes[5] = {0};
    bool all_same = true;
    for (int lane = 0; lane < 4; lane++) {
        lanes[lane] = LANE_NAMES[swizzle[lane]];
        all_same &= swizzle[lane] == swizzle[0];
    }
    if (strcmp(lanes, "xyzw") != 0) {
        bytes_printf(out, ".%.*s", all_same ? 1 : 4, lanes);
    }
}

static void print_extended_swizzle(bytes *out, const reel_arb_source *source) {
    for (int lane = 0; lane < 4; lane++) {
        bytes_printf(out, ", %s%c", source->negated >> lane & 1 ? "-" : "",
                     LANE_NAMES[source->swizzle[lane]]);
    }
}

static void print_destination(bytes *out, const assembly *program, const reel_arb_destination *destination) {
    static const char *const NAMES[] = {[REEL_ARB_FILE_NONE] = "",
                                        [REEL_ARB_FILE_ADDRESS] = "A0",
                                        [REEL_ARB_FILE_POSITION] = "result.position",
                                        [REEL_ARB_FILE_POINT_SIZE] = "result.pointsize",
                                        [REEL_ARB_FILE_COLOR] = "result.color",
                                        [REEL_ARB_FILE_DEPTH] = "result.depth"};
    if (destination->file == REEL_ARB_FILE_TEMPORARY) {
        bytes_printf(out, "R%u", destination->index);
    } else if (destination->file == REEL_ARB_FILE_TEXCOORD) {
        bytes_printf(out, "result.texcoord[%u]", destination->index);
    } else if (destination->file == REEL_ARB_FILE_COLOR && program->counts.of[REEL_ARB_DRAW_BUFFERS] > 1) {
        bytes_printf(out, "result.color[%u]", destination->index);
    } else {
        bytes_puts(out, NAMES[destination->file]);
    }
    if (destination->mask != 0 && destination->mask != 0xF) {
        bytes_puts(out, ".");
        for (int lane = 0; lane < 4; lane++) {
            bytes_append(out, &LANE_NAMES[lane], destination->mask >> lane & 1);
        }
    }
}

/* The sources' slots tell which array a local is in, which the listed instruction does not. */
static void print_instruction(bytes *out, const assembly *program, const reel_arb_instruction *instruction,
                              const asm_source *slots) {
    reel_arb_opcode opcode = instruction->opcode;
    bytes_printf(out, "%s%s ", reel_arb_opcode_name(opcode), instruction->destination.saturate ? "_SAT" : "");
    print_destination(out, program, &instruction->destination);
    for (uint32_t i = 0; i < instruction->source_count; i++) {
        const reel_arb_source *source = &instruction->sources[i];
        bytes_puts(out, opcode == REEL_ARB_KIL ? "" : ", ");
        bytes_puts(out, source->negated && opcode != REEL_ARB_SWZ ? "-" : "");
        print_register(out, program, &slots[i]);
        if (opcode == REEL_ARB_SWZ) {
            print_extended_swizzle(out, source);
        } else {
            print_swizzle(out, source->swizzle);
        }
    }
    if (instruction->texture_target) {
        bytes_printf(out, ", texture[%u], %s", instruction->texture_unit,
                     instruction->texture_target == GL_TEXTURE_CUBE_MAP ? "CUBE"
                     : instruction->texture_target == GL_TEXTURE_3D     ? "3D"
                                                                        : "2D");
    }
    bytes_puts(out, ";\n");
}

bool asm_print(const assembly *program, const reel_arb_shader *result, bytes *out) {
    bool is_vertex = result->stage == REEL_VERTEX;
    bytes_puts(out, is_vertex ? "!!ARBvp1.0\n" : "!!ARBfp1.0\n");
    if (program->counts.of[REEL_ARB_DRAW_BUFFERS] > 1) {
        bytes_puts(out, "OPTION ARB_draw_buffers;\n");
    }
    if (result->features) {
        bytes_puts(out, is_vertex ? "OPTION NV_vertex_program3;\n" : "OPTION NV_fragment_program2;\n");
    }
    bytes_printf(out, "#profile %s\n#program main\n", is_vertex ? "arbvp1" : "arbfp1");
    for (size_t i = 0; i < result->obstacle_count; i++) {
        bytes_printf(out, "#approximated %s: %s\n",
                     glsl_name_line(program->layout->shader->line_map, result->obstacles[i].position).text,
                     result->obstacles[i].message);
    }
    for (size_t i = 0; i < result->binding_count; i++) {
        print_binding(out, &result->bindings[i], result->stage);
    }
    print_declarations(out, program);
    for (size_t i = 0; i < asm_count(program); i++) {
        print_instruction(out, program, &result->instructions[i], asm_at(program, i)->sources);
    }
    return bytes_printf(out, "END\n# %zu instructions, %u R-regs\n", asm_count(program),
                        program->temporaries);
}
