/* Numbers the uniforms and samplers that a program reads, and lists its whole interface. */
#include "arb/emit/assembly.h"

#include <stdlib.h>

static reel_arb_type bound_type(glsl_type type) {
    glsl_type scalar = {.base = type.base, .rows = 1, .columns = 1};
    return (reel_arb_type){glsl_type_name(type), glsl_type_gl_enum(scalar), type.rows, type.columns,
                           type.array_size};
}

static void mark_slots(assembly *program, uint32_t first, uint32_t count, bool in_array) {
    for (uint32_t slot = first; slot < first + count; slot++) {
        program->registers[slot] = 0;
        program->in_array[slot] |= in_array;
    }
}

/* A matrix is bound whole, so that a binding is always a run of elements. */
static void mark_source(assembly *program, const asm_source *source) {
    const arb_uniform *uniform = arb_uniform_at(program->layout, source->index);
    if (!source->is_relative) {
        uint32_t columns = uniform->type.columns;
        mark_slots(program, source->index - (source->index - uniform->slot) % columns, columns, false);
    } else if (!program->in_array[source->index]) {
        mark_slots(program, uniform->variable_slot, uniform->variable_slots, true);
    }
}

static void number_slots(assembly *program, bool arrays) {
    const arb_layout *layout = program->layout;
    uint32_t units = layout->options->first_unit;
    for (uint32_t slot = 0; slot < layout->slot_count; slot++) {
        if (program->registers[slot] == ASM_UNUSED || program->in_array[slot] != arrays) {
            continue;
        }
        const arb_uniform *uniform = arb_uniform_at(layout, slot);
        if (glsl_type_is_sampler(uniform->type) && !arrays) {
            program->registers[slot] =
                arb_placed_index(layout->options, uniform->name, slot - uniform->slot, units++);
        } else {
            program->registers[slot] = program->locals++;
        }
    }
}

bool asm_number_uniforms(assembly *program) {
    uint32_t slot_count = program->layout->slot_count;
    program->registers = calloc(slot_count + 1, sizeof *program->registers);
    program->in_array = calloc(slot_count + 1, sizeof *program->in_array);
    if (!program->registers || !program->in_array) {
        return false;
    }
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        program->registers[slot] = ASM_UNUSED;
    }
    for (size_t i = 0; i < asm_count(program); i++) {
        const asm_instruction *instruction = asm_at(program, i);
        for (int j = 0; j < instruction->source_count; j++) {
            if (instruction->sources[j].file == FILE_UNIFORM) {
                mark_source(program, &instruction->sources[j]);
            }
        }
        if (asm_is_fetch(instruction->opcode)) {
            mark_slots(program, instruction->sampler, 1, false);
        }
    }
    number_slots(program, false);
    program->direct_locals = program->locals;
    number_slots(program, true);
    return true;
}

static void list_uniform(const assembly *program, const arb_uniform *uniform, bytes *bindings) {
    bool is_sampler = glsl_type_is_sampler(uniform->type);
    uint32_t columns = uniform->type.columns;
    uint32_t elements = glsl_type_elements(uniform->type);
    const uint32_t *registers = program->registers + uniform->slot;
    for (uint32_t first = 0, end = 1; first < elements; first = end++) {
        if (registers[first * columns] == ASM_UNUSED || (is_sampler && program->in_array[uniform->slot])) {
            continue;
        }
        while (!is_sampler && end < elements && registers[end * columns] != ASM_UNUSED) {
            end++;
        }
        reel_arb_binding binding = {is_sampler ? REEL_ARB_SAMPLER : REEL_ARB_UNIFORM,
                                    uniform->name,
                                    bound_type(uniform->type),
                                    first,
                                    end - first,
                                    registers[first * columns],
                                    uniform->by_rows};
        bytes_append(bindings, &binding, sizeof binding);
    }
}

static bool reads_input(const assembly *program, uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (map_get(&program->inputs, first + i)) {
            return true;
        }
    }
    return false;
}

/* For each texture coordinate set, the lanes that a fragment program reads or a vertex program writes. */
static void find_coordinate_lanes(const assembly *program, uint8_t *lanes) {
    bool is_vertex = program->layout->shader->stage == REEL_VERTEX;
    for (size_t i = 0; i < asm_count(program); i++) {
        const asm_instruction *instruction = asm_at(program, i);
        if (instruction->file == FILE_OUTPUT && instruction->index >= IR_TEXCOORD) {
            lanes[instruction->index - IR_TEXCOORD] |= instruction->mask;
        }
        for (int j = 0; j < instruction->source_count && !is_vertex; j++) {
            const asm_source *source = &instruction->sources[j];
            for (int lane = 0; source->file == FILE_INPUT && source->index < IR_FRAG_COORD && lane < 4;
                 lane++) {
                lanes[source->index] |= (source->read >> lane & 1) << source->swizzle[lane] & 0xF;
            }
        }
    }
}

static bool list_varyings(const assembly *program, bytes *bindings) {
    size_t count = BYTES_COUNT(program->layout->varyings, arb_varying);
    uint8_t *used = calloc(count + 1, 1);
    if (!used) {
        return false;
    }
    find_coordinate_lanes(program, used);
    for (size_t i = 0; i < count; i++) {
        const arb_varying *varying = &BYTES_ITEMS(program->layout->varyings, arb_varying)[i];
        reel_arb_binding binding = {
            REEL_ARB_VARYING, varying->name, bound_type(varying->type), varying->vector, 1, varying->index};
        bool is_used = false;
        for (int component = 0; component < 4; component++) {
            uint8_t lane = binding.lanes[component] = varying->lanes[component];
            is_used |= lane != REEL_ARB_NO_LANE && used[varying->index] >> lane & 1;
        }
        if (is_used) {
            bytes_append(bindings, &binding, sizeof binding);
        }
    }
    free(used);
    return true;
}

bool asm_list_bindings(const assembly *program, bytes *bindings) {
    const arb_layout *layout = program->layout;
    for (size_t i = 0; i < layout->shader->attributes.count; i++) {
        const glsl_variable *attribute = layout->shader->attributes.items[i];
        uint32_t location = layout->locations[attribute->index];
        if (attribute->is_active && reads_input(program, location, attribute->type.columns)) {
            reel_arb_binding binding = {
                REEL_ARB_ATTRIBUTE, attribute->name, bound_type(attribute->type), 0, 1, location};
            bytes_append(bindings, &binding, sizeof binding);
        }
    }
    for (size_t i = 0; i < BYTES_COUNT(&layout->uniforms, arb_uniform); i++) {
        list_uniform(program, &BYTES_ITEMS(&layout->uniforms, arb_uniform)[i], bindings);
    }
    return list_varyings(program, bindings) && !bindings->failed;
}
