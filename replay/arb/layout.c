/* Gives attributes, uniforms and varyings their slots, and packs the varyings. */
#include "arb/layout.h"

#include <stdlib.h>
#include <string.h>

static bool add_variable(arb_layout *layout, bytes *name, glsl_type type);

/* Adds the uniforms of basic types in a value of this type. `name` is restored afterwards. */
static bool add_uniforms(arb_layout *layout, bytes *name, glsl_type type) {
    if (!type.structure) {
        arb_uniform uniform = {arena_string(&layout->memory, name->data, name->size), type,
                               layout->slot_count};
        layout->slot_count += arb_type_vectors(type);
        return !name->failed && uniform.name && bytes_append(&layout->uniforms, &uniform, sizeof uniform);
    }
    size_t length = name->size;
    uint32_t count = type.array_size ? type.array_size : type.structure->field_count;
    for (uint32_t i = 0; i < count; i++) {
        if (type.array_size) {
            bytes_printf(name, "[%u]", i);
        } else {
            bytes_printf(name, ".%s", type.structure->fields[i].name);
        }
        glsl_type part = type.array_size ? glsl_type_element(type) : type.structure->fields[i].type;
        if (!(type.structure->is_block ? add_variable : add_uniforms)(layout, name, part)) {
            return false;
        }
        name->size = length;
    }
    return true;
}

/* The same for what the address register may index. In a block, that is each member. */
static bool add_variable(arb_layout *layout, bytes *name, glsl_type type) {
    size_t first = BYTES_COUNT(&layout->uniforms, arb_uniform);
    uint32_t slot = layout->slot_count;
    bool added = add_uniforms(layout, name, type);
    for (size_t i = first; !glsl_is_block(type) && i < BYTES_COUNT(&layout->uniforms, arb_uniform); i++) {
        arb_uniform *uniform = &BYTES_ITEMS(&layout->uniforms, arb_uniform)[i];
        uniform->variable_slot = slot;
        uniform->variable_slots = layout->slot_count - slot;
    }
    return added;
}

static bool add_uniform_variable(arb_layout *layout, const glsl_variable *variable) {
    glsl_type type = variable->type;
    layout->locations[variable->index] = layout->slot_count;
    bytes name = {0};
    bool added = bytes_puts(&name, glsl_is_block(type) ? type.structure->name : variable->name) &&
                 add_variable(layout, &name, type);
    bytes_free(&name);
    return added;
}

static bool is_interface_too_large(const glsl_shader *shader) {
    uint64_t scalars = 0;
    for (size_t i = 0; i < shader->variables.count; i++) {
        const glsl_variable *variable = shader->variables.items[i];
        if (variable->storage == GLSL_VARYING || (glsl_is_any_uniform(variable) && variable->is_active)) {
            scalars += glsl_type_scalars(variable->type);
        }
    }
    return scalars > ARB_MAX_OPERATIONS;
}

bool arb_layout_init(arb_layout *layout, const glsl_shader *shader, const arb_options *options) {
    *layout = (arb_layout){.shader = shader, .options = options};
    layout->is_too_large = is_interface_too_large(shader);
    layout->locations = arena_array(&layout->memory, shader->variables.count + 1, sizeof(uint32_t));
    if (!layout->locations) {
        return false;
    }
    uint32_t next_location = 0;
    for (size_t i = 0; i < shader->variables.count && !layout->is_too_large; i++) {
        const glsl_variable *variable = shader->variables.items[i];
        if (!variable->is_active) {
            continue;
        }
        if (variable->storage == GLSL_ATTRIBUTE) {
            layout->locations[variable->index] = arb_placed_index(options, variable->name, 0, next_location);
            next_location += variable->type.columns;
        }
        if (glsl_is_any_uniform(variable) && !add_uniform_variable(layout, variable)) {
            return false;
        }
    }
    return true;
}

void arb_layout_free(arb_layout *layout) {
    arena_free(&layout->memory);
    bytes_free(&layout->uniforms);
}

static int compare_slot(const void *key, const void *item) {
    uint32_t slot = *(const uint32_t *)key;
    const arb_uniform *uniform = item;
    return slot < uniform->slot ? -1 : slot - uniform->slot >= arb_type_vectors(uniform->type);
}

arb_uniform *arb_uniform_at(const arb_layout *layout, uint32_t slot) {
    return bsearch(&slot, layout->uniforms.data, BYTES_COUNT(&layout->uniforms, arb_uniform),
                   sizeof(arb_uniform), compare_slot);
}

uint32_t arb_placed_index(const arb_options *options, const char *name, uint32_t element,
                          uint32_t otherwise) {
    for (size_t i = 0; i < options->placement_count; i++) {
        const arb_placement *placement = &options->placements[i];
        if (placement->element == element && strcmp(placement->name, name) == 0) {
            return placement->index;
        }
    }
    return otherwise;
}

/* `first` describes a variable or a field. */
static void list_vectors(arb_varying first, bytes *varyings) {
    for (uint32_t vector = 0; vector < arb_type_vectors(first.type); vector++) {
        arb_varying varying = first;
        varying.offset += vector * first.type.rows;
        varying.vector = vector;
        varying.index = BYTES_COUNT(varyings, arb_varying);
        for (int component = 0; component < 4; component++) {
            varying.lanes[component] = component < first.type.rows ? component : REEL_ARB_NO_LANE;
        }
        bytes_append(varyings, &varying, sizeof varying);
    }
}

/* A struct that is a varying is in no array, and has neither arrays nor structs in it. */
static void list_variable(const glsl_variable *variable, arena *names, bytes *varyings) {
    const glsl_struct *structure = variable->type.structure;
    if (!structure) {
        list_vectors((arb_varying){variable, 0, variable->name, variable->type}, varyings);
    }
    for (uint32_t i = 0; structure && i < structure->field_count; i++) {
        const glsl_field *field = &structure->fields[i];
        bytes name = {0};
        const char *kept = bytes_printf(&name, "%s.%s", variable->name, field->name)
                               ? arena_string(names, name.data, name.size)
                               : NULL;
        bytes_free(&name);
        varyings->failed |= !kept;
        list_vectors((arb_varying){variable, field->offset, kept, field->type}, varyings);
    }
}

bool arb_list_varyings(const glsl_shader *shader, arena *names, bytes *varyings) {
    if (is_interface_too_large(shader)) {
        return true;
    }
    for (size_t i = 0; i < shader->varyings.count; i++) {
        list_variable(shader->varyings.items[i], names, varyings);
    }
    if (shader->builtins[GLSL_POINT_COORD]) {
        list_variable(shader->builtins[GLSL_POINT_COORD], names, varyings);
    }
    return !varyings->failed;
}

static int count_lanes(const arb_varying *varying) {
    int count = 0;
    for (int component = 0; component < 4; component++) {
        count += varying->lanes[component] != REEL_ARB_NO_LANE;
    }
    return count;
}

/* First fit, the widest first. A vector is never split, which would cost instructions in both stages. */
bool arb_pack_varyings(bytes *varyings) {
    arb_varying *items = BYTES_ITEMS(varyings, arb_varying);
    size_t count = BYTES_COUNT(varyings, arb_varying);
    uint8_t *filled = calloc(count + 1, 1);
    if (!filled) {
        return false;
    }
    uint32_t sets = 0;
    for (int width = 4; width > 0; width--) {
        uint32_t set = 0;
        for (size_t i = 0; i < count; i++) {
            if (count_lanes(&items[i]) != width) {
                continue;
            }
            /* Point sprites replace a whole set. */
            if (strcmp(items[i].name, REEL_ARB_POINT_COORD_NAME) == 0) {
                items[i].index = sets;
                filled[sets++] = 4;
                continue;
            }
            while (filled[set] + width > 4) {
                set++;
            }
            sets = set < sets ? sets : set + 1;
            items[i].index = set;
            for (int component = 0; component < 4; component++) {
                if (items[i].lanes[component] != REEL_ARB_NO_LANE) {
                    items[i].lanes[component] = filled[set]++;
                }
            }
        }
    }
    free(filled);
    return true;
}
