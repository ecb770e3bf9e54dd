/* Gathers the table of each draw, and splits the tables at the end, when it is known which samplers vary. */
#include "analysis/bindings/tables.h"

#include <string.h>
#include <xxhash.h>

enum {
    MOST_TABLE_BYTES = 256 << 20
};

typedef uint64_t descriptor;

/* The samplers of one stage of one program. */
typedef struct layout {
    reel_stage stage;
    size_t size;
    const descriptor *first; /* Of its first draw. */
    bool varies[];
} layout;

typedef struct table {
    layout *shape;
    size_t frame_index;
    descriptor descriptors[];
} table;

typedef const table *table_pointer;

/* A texture that is given another size or format is another resource. One that samples as black is none. */
static descriptor descriptor_of(const webgl_context *context, const webgl_texture *texture,
                                const webgl_sampler *sampler) {
    if (!webgl_texture_is_sampled(context, texture, sampler)) {
        return 0;
    }
    const webgl_image *base = &texture->images[0][texture->first_level];
    /* A view names its levels, and whether it is of depth or of stencil. */
    uint32_t words[] = {webgl_id(texture),    base->width,          base->height,
                        base->depth,          base->format->format, base->format->type,
                        texture->first_level, texture->last_level,  texture->depth_stencil_mode};
    return XXH3_64bits(words, sizeof words);
}

/* Sets `is_new` when the key was not in the map, which is used as a set. */
static bool add_key(map *keys, uint64_t key, bool *is_new) {
    *is_new = !map_get(keys, key);
    return !*is_new || map_put(keys, key, keys);
}

static bool add_sampler_state(table_set *set, const webgl_sampling *sampling) {
    bool is_new;
    return add_key(&set->samplers, XXH3_64bits(sampling, sizeof *sampling), &is_new);
}

static bool gather_descriptors(table_set *set, const webgl_context *context, reel_stage stage) {
    const webgl_executable *executable = context->program->executable;
    set->descriptors.size = 0;
    for (uint32_t i = 0; i < executable->sampler_count; i++) {
        const webgl_uniform *sampler = executable->samplers[i];
        const glsl_variable *variable = sampler->glsl->variables[stage];
        for (uint32_t element = 0; variable && variable->is_active && element < sampler->glsl->size;
             element++) {
            const webgl_texture *texture = webgl_sampler_texture(context, sampler, element);
            const webgl_sampler *object = context->units[sampler->values[element].integer].sampler;
            descriptor view = descriptor_of(context, texture, object);
            bytes_append(&set->descriptors, &view, sizeof view);
            if (view && !add_sampler_state(set, webgl_sampling_of(texture, object))) {
                return false;
            }
        }
    }
    return !set->descriptors.failed;
}

static layout *layout_of(table_set *set, uint64_t key, reel_stage stage, const table *first) {
    layout *shape = map_get(&set->layouts, key);
    if (shape) {
        return shape;
    }
    size_t size = BYTES_COUNT(&set->descriptors, descriptor);
    shape = arena_alloc(&set->pool, sizeof *shape + size * sizeof *shape->varies);
    if (!shape || !map_put(&set->layouts, key, shape)) {
        return NULL;
    }
    shape->stage = stage;
    shape->size = size;
    shape->first = first->descriptors;
    return shape;
}

static bool add_table(table_set *set, uint64_t layout_key, uint64_t key, reel_stage stage,
                      size_t frame_index) {
    if (set->tables.count >= REEL_BINDINGS_MAX_DISTINCT || set->pool.total > MOST_TABLE_BYTES) {
        set->is_capped = true;
        return true;
    }
    table *added = arena_alloc(&set->pool, sizeof *added + set->descriptors.size);
    layout *shape = added ? layout_of(set, layout_key, stage, added) : NULL;
    if (!shape) {
        return false;
    }
    added->shape = shape;
    added->frame_index = frame_index;
    memcpy(added->descriptors, set->descriptors.data, set->descriptors.size);
    for (size_t i = 0; i < shape->size; i++) {
        shape->varies[i] |= added->descriptors[i] != shape->first[i];
    }
    return map_put(&set->tables, key, added) && bytes_append(&set->order, &added, sizeof(table_pointer));
}

bool tables_add_draw(table_set *set, const webgl_context *context, size_t frame_index,
                     reel_bindings_counts *counts) {
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        if (!gather_descriptors(set, context, stage)) {
            return false;
        }
        size_t size = BYTES_COUNT(&set->descriptors, descriptor);
        if (size == 0) {
            continue;
        }
        uint64_t contents = XXH3_64bits(set->descriptors.data, set->descriptors.size);
        if (contents != set->bound[stage]) {
            set->bound[stage] = contents;
            counts->copies_uncached += size;
        }
        uint64_t identity[] = {context->program->executable->source_hash, webgl_id(context->program), stage,
                               size};
        uint64_t layout_key = XXH3_64bits(identity, sizeof identity);
        uint64_t key = layout_key ^ contents;
        if (!map_get(&set->tables, key) && !add_table(set, layout_key, key, stage, frame_index)) {
            return false;
        }
    }
    return true;
}

void tables_end_frame(table_set *set) {
    memset(set->bound, 0, sizeof set->bound);
}

typedef enum table_part {
    PART_WHOLE,
    PART_STATIC,
    PART_PER_DRAW,
} table_part;

/* Sets `size` to that of the part if no earlier table had the same one, else to 0. */
static bool count_part(map *seen, const table *whole, table_part part, uint64_t *size) {
    uint64_t key = (uint64_t)whole->shape->stage << 8 | part;
    *size = 0;
    for (size_t i = 0; i < whole->shape->size; i++) {
        if (part == PART_WHOLE || whole->shape->varies[i] == (part == PART_PER_DRAW)) {
            key = XXH3_64bits_withSeed(&whole->descriptors[i], sizeof(descriptor), key);
            ++*size;
        }
    }
    bool is_new = false;
    bool is_stored = *size == 0 || add_key(seen, key, &is_new);
    *size = is_new ? *size : 0;
    return is_stored;
}

bool tables_finish(table_set *set, reel_bindings_frame *frames, reel_bindings_result *result) {
    map seen = {0};
    bool is_whole = true;
    for (size_t i = 0; is_whole && i < BYTES_COUNT(&set->order, table_pointer); i++) {
        const table *whole = BYTES_ITEMS(&set->order, table_pointer)[i];
        uint64_t sizes[3] = {0};
        for (table_part part = PART_WHOLE; part <= PART_PER_DRAW; part++) {
            is_whole &= count_part(&seen, whole, part, &sizes[part]);
        }
        reel_bindings_stage *stage = &result->stages[whole->shape->stage];
        stage->tables += sizes[PART_WHOLE] > 0;
        stage->static_tables += sizes[PART_STATIC] > 0;
        stage->per_draw_tables += sizes[PART_PER_DRAW] > 0;
        stage->static_descriptors += sizes[PART_STATIC];
        stage->per_draw_descriptors += sizes[PART_PER_DRAW];
        frames[whole->frame_index].counts.copies_cached += sizes[PART_STATIC] + sizes[PART_PER_DRAW];
    }
    map_free(&seen);
    result->sampler_states = set->samplers.count;
    result->is_capped |= set->is_capped;
    return is_whole;
}

void tables_free(table_set *set) {
    map_free(&set->layouts);
    map_free(&set->tables);
    map_free(&set->samplers);
    bytes_free(&set->order);
    bytes_free(&set->descriptors);
    arena_free(&set->pool);
}
