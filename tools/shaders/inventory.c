/* Keeps each distinct shader and program once. Nothing is compiled here. */
#include "shaders/inventory.h"

#include "glsl/title.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum {
    MAX_TITLE_LENGTH = 80
};

/* Each public struct is the start of one of these three. */
typedef struct stored_shader {
    reel_shader shader;
    glsl_limits limits;
    const glsl_line_map *line_map;
    const char *host;
    bool webgl2;
    reel_shader_origin *last_origin;
    struct stored_shader *same_hash;
} stored_shader;

typedef struct stored_program {
    reel_shader_program program;
    reel_title *titles;
    reel_title *latest_title;
    const char *captured;
} stored_program;

typedef struct storage {
    reel_inventory inventory;
    arena memory;
    bytes shader_list;
    bytes program_list;
    bytes skipped_files;
    map included_files;
    map shaders_by_hash;
    map programs_by_pair;
    map later_origins; /* All but the first of each shader, by a hash of the shader and the path. */
} storage;

static bool may_enable_all_extensions(const char *source) {
    for (const char *at = strstr(source, "extension"); at; at = strstr(at + 1, "extension")) {
        const char *name = at + strlen("extension");
        if (strncmp(name + strspn(name, " \t"), "all", 3) == 0) {
            return true;
        }
    }
    return false;
}

/* Engines enable extensions as they need them, which must not split a shader that knows nothing of them. */
static bool extensions_matter(const reel_shader *shader, uint32_t extensions) {
    for (uint32_t bit = 1; bit <= extensions; bit <<= 1) {
        if ((extensions & bit) && strstr(shader->source, glsl_extension_source_name((glsl_extension)bit))) {
            return true;
        }
    }
    return ((extensions & GLSL_EXT_DRAW_BUFFERS) && strstr(shader->source, "gl_MaxDrawBuffers")) ||
           (extensions && may_enable_all_extensions(shader->source));
}

static bool is_same(const stored_shader *stored, const shader_desc *desc) {
    const reel_shader *shader = &stored->shader;
    return shader->stage == desc->stage && stored->webgl2 == desc->webgl2 &&
           shader->original_length == desc->original_length &&
           memcmp(shader->original, desc->original, desc->original_length) == 0 &&
           !extensions_matter(shader, shader->extensions ^ desc->extensions);
}

static const char *find_title(arena *memory, const reel_shader *shader) {
    size_t length;
    const char *title = glsl_source_title(shader->source, shader->source_length, &length);
    return title ? arena_string(memory, title, length < MAX_TITLE_LENGTH ? length : MAX_TITLE_LENGTH) : NULL;
}

static bool set_origin(arena *memory, reel_shader_origin *origin, const shader_desc *desc) {
    origin->path = arena_string(memory, desc->path, strlen(desc->path));
    origin->call = desc->from_file ? -1 : desc->call;
    return origin->path != NULL;
}

static bool add_origin(storage *store, stored_shader *stored, const shader_desc *desc) {
    const reel_shader *shader = &stored->shader;
    if (strcmp(shader->origin.path, desc->path) == 0) {
        return true;
    }
    uint64_t key = XXH3_64bits_withSeed(desc->path, strlen(desc->path), shader->index);
    const reel_shader_origin *known = map_get(&store->later_origins, key);
    if (known && strcmp(known->path, desc->path) == 0) {
        return true;
    }
    reel_shader_origin *added = arena_alloc(&store->memory, sizeof *added);
    if (!added || !set_origin(&store->memory, added, desc)) {
        return false;
    }
    stored->last_origin->next = added;
    stored->last_origin = added;
    return map_put(&store->later_origins, key, added);
}

static void *keep_items(arena *memory, const void *items, size_t count, size_t item_size) {
    void *kept = arena_array(memory, count, item_size);
    return kept && count ? memcpy(kept, items, count * item_size) : kept;
}

static const glsl_line_map *keep_line_map(arena *memory, const glsl_line_map *given) {
    glsl_line_map *kept = keep_items(memory, given, 1, sizeof *given);
    if (!kept) {
        return NULL;
    }
    const char *message = given->error.message;
    kept->visits = keep_items(memory, given->visits, given->visit_count, sizeof *given->visits);
    kept->runs = keep_items(memory, given->runs, given->run_count, sizeof *given->runs);
    kept->error.message = message ? arena_string(memory, message, strlen(message)) : NULL;
    return kept->visits && kept->runs && (kept->error.message || !message) ? kept : NULL;
}

static bool fill_shader(arena *memory, stored_shader *stored, const shader_desc *desc, uint64_t hash) {
    reel_shader *shader = &stored->shader;
    glsl_file_name name = glsl_hash_file_name(desc->stage, hash);
    *shader = (reel_shader){
        .stage = desc->stage,
        .source = arena_string(memory, desc->source, desc->source_length),
        .source_length = desc->source_length,
        .original_length = desc->original_length,
        .extensions = desc->extensions,
        .from_file = desc->from_file,
        .file_name = arena_string(memory, name.text, strlen(name.text)),
    };
    bool is_recoded = desc->original_length != desc->source_length ||
                      memcmp(desc->original, desc->source, desc->source_length) != 0;
    shader->original =
        is_recoded ? arena_string(memory, desc->original, desc->original_length) : shader->source;
    if (!shader->source || !shader->original || !shader->file_name ||
        !set_origin(memory, &shader->origin, desc)) {
        return false;
    }
    stored->limits = desc->limits;
    stored->line_map = desc->line_map ? keep_line_map(memory, desc->line_map) : NULL;
    stored->host = desc->host;
    stored->webgl2 = desc->webgl2;
    stored->last_origin = &shader->origin;
    shader->label = desc->from_file ? shader->origin.path : shader->file_name;
    shader->title =
        desc->title ? arena_string(memory, desc->title, strlen(desc->title)) : find_title(memory, shader);
    return stored->line_map || !desc->line_map;
}

reel_shader *inventory_add_shader(reel_inventory *inventory, const shader_desc *desc) {
    shader_desc filled = *desc;
    filled.source = desc->source ? desc->source : "";
    filled.path = desc->path ? desc->path : "";
    filled.extensions &= desc->webgl2 ? GLSL_WEBGL2_EXTENSIONS : GLSL_WEBGL1_EXTENSIONS;
    if (!desc->original) {
        filled.original = filled.source;
        filled.original_length = filled.source_length;
    }
    uint64_t hash = glsl_source_hash(filled.original, filled.original_length);
    storage *store = (storage *)inventory;
    stored_shader *first = map_get(&store->shaders_by_hash, hash);
    for (stored_shader *known = first; known; known = known->same_hash) {
        if (is_same(known, &filled)) {
            return add_origin(store, known, &filled) ? &known->shader : NULL;
        }
    }

    stored_shader *stored = arena_alloc(&store->memory, sizeof *stored);
    if (!stored || !fill_shader(&store->memory, stored, &filled, hash) ||
        !bytes_append(&store->shader_list, &stored, sizeof(reel_shader *))) {
        return NULL;
    }
    stored->shader.index = inventory->shader_count++;
    stored->same_hash = first;
    inventory->shaders = BYTES_ITEMS(&store->shader_list, reel_shader *);
    return map_put(&store->shaders_by_hash, hash, stored) ? &stored->shader : NULL;
}

static reel_shader_program *find_or_add_program(reel_inventory *inventory, reel_shader *vertex,
                                                reel_shader *fragment) {
    storage *store = (storage *)inventory;
    uint64_t pair = (uint64_t)(vertex ? vertex->index + 1 : 0) << 32 | (fragment ? fragment->index + 1 : 0);
    reel_shader_program *program = map_get(&store->programs_by_pair, pair);
    if (program) {
        return program;
    }
    program = arena_alloc(&store->memory, sizeof(stored_program));
    if (!program || !bytes_append(&store->program_list, &program, sizeof(reel_shader_program *))) {
        return NULL;
    }
    *program = (reel_shader_program){.index = inventory->program_count++, .shaders = {vertex, fragment}};
    inventory->programs = BYTES_ITEMS(&store->program_list, reel_shader_program *);
    return map_put(&store->programs_by_pair, pair, program) ? program : NULL;
}

/* Recordings are read one after another, so a program's draws belong to its latest title. */
static bool note_title(arena *memory, stored_program *stored, const char *path) {
    if (stored->latest_title && strcmp(stored->latest_title->path, path) == 0) {
        return true;
    }
    reel_title **link = &stored->titles;
    while (*link && strcmp((*link)->path, path) != 0) {
        link = &(*link)->next;
    }
    if (!*link) {
        reel_title title = {.path = arena_string(memory, path, strlen(path))};
        *link = title.path ? keep_items(memory, &title, 1, sizeof title) : NULL;
    }
    stored->latest_title = *link;
    return *link != NULL;
}

reel_shader_program *inventory_add_program(reel_inventory *inventory, reel_shader *vertex,
                                           reel_shader *fragment, const char *recording) {
    reel_shader_program *program = find_or_add_program(inventory, vertex, fragment);
    if (program && recording &&
        !note_title(inventory_memory(inventory), (stored_program *)program, recording)) {
        return NULL;
    }
    return program;
}

const reel_title *reel_shader_program_titles(const reel_shader_program *program) {
    return ((const stored_program *)program)->titles;
}

reel_status inventory_pass_over(reel_inventory *inventory, const char *path, reel_skip_reason reason,
                                reel_error *error) {
    storage *store = (storage *)inventory;
    reel_skipped_file file = {.path = arena_string(&store->memory, path, strlen(path)), .reason = reason};
    if (!file.path || !bytes_append(&store->skipped_files, &file, sizeof file)) {
        return error_out_of_memory(error);
    }
    inventory->skipped_files++;
    return REEL_OK;
}

const reel_skipped_file *reel_inventory_skipped_file(const reel_inventory *inventory, size_t index) {
    const bytes *files = &((const storage *)inventory)->skipped_files;
    return index < inventory->skipped_files ? &BYTES_ITEMS(files, reel_skipped_file)[index] : NULL;
}

void inventory_add_draw(reel_inventory *inventory, reel_shader_program *program, bool instanced) {
    inventory->draws++;
    inventory->instanced_draws += instanced;
    if (!program) {
        return;
    }
    reel_title *title = ((stored_program *)program)->latest_title;
    if (title) {
        title->draws++;
    }
    program->draws++;
    program->instanced_draws += instanced;
    for (size_t stage = 0; stage < COUNT_OF(program->shaders); stage++) {
        if (program->shaders[stage]) {
            program->shaders[stage]->draws++;
            program->shaders[stage]->instanced_draws += instanced;
        }
    }
}

arena *inventory_memory(reel_inventory *inventory) {
    return &((storage *)inventory)->memory;
}

map *inventory_included_files(reel_inventory *inventory) {
    return &((storage *)inventory)->included_files;
}

bool inventory_note_captured(reel_inventory *inventory, reel_shader_program *program, const char *name) {
    stored_program *stored = (stored_program *)program;
    if (!stored->captured) {
        stored->captured = arena_string(inventory_memory(inventory), name, strlen(name));
    }
    return stored->captured != NULL;
}

const char *inventory_program_captured(const reel_shader_program *program) {
    return ((const stored_program *)program)->captured;
}

const char *reel_shader_host(const reel_shader *shader) {
    return ((const stored_shader *)shader)->host;
}

reel_place reel_shader_locate(const reel_shader *shader, reel_position position) {
    reel_place place = glsl_locate(((const stored_shader *)shader)->line_map, position);
    place.path = place.path ? place.path : shader->label;
    return place;
}

glsl_options inventory_shader_options(const reel_shader *shader) {
    return (glsl_options){
        .stage = shader->stage,
        .extensions = shader->extensions,
        .limits = ((const stored_shader *)shader)->limits,
        .from_file = shader->from_file,
        .webgl2 = ((const stored_shader *)shader)->webgl2,
        .line_map = ((const stored_shader *)shader)->line_map,
    };
}

reel_status reel_inventory_create(reel_inventory **inventory, reel_error *error) {
    storage *store = calloc(1, sizeof *store);
    *inventory = (reel_inventory *)store;
    return store ? REEL_OK : error_out_of_memory(error);
}

void reel_inventory_destroy(reel_inventory *inventory) {
    storage *store = (storage *)inventory;
    if (store) {
        arena_free(&store->memory);
        bytes_free(&store->shader_list);
        bytes_free(&store->program_list);
        bytes_free(&store->skipped_files);
        map_free(&store->included_files);
        map_free(&store->shaders_by_hash);
        map_free(&store->programs_by_pair);
        map_free(&store->later_origins);
        free(store);
    }
}
