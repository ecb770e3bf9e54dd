#include "shaders/collection.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

enum {
    MAX_TITLE_LENGTH = 80,
    NAME_HASH_SHIFT = 16 /* Leaves twelve hexadecimal digits. */
};

static const char *find_text(const char *source, size_t length, const char *text) {
    return length ? memmem(source, length, text, strlen(text)) : NULL;
}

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
static bool extensions_matter(const collected_shader *shader, uint32_t extensions) {
    for (uint32_t bit = 1; bit <= extensions; bit <<= 1) {
        if ((extensions & bit) && strstr(shader->source, glsl_extension_name((glsl_extension)bit))) {
            return true;
        }
    }
    return ((extensions & GLSL_EXT_DRAW_BUFFERS) && strstr(shader->source, "gl_MaxDrawBuffers")) ||
           (extensions && may_enable_all_extensions(shader->source));
}

static bool is_same(const collected_shader *shader, const shader_desc *desc) {
    return shader->stage == desc->stage && shader->original_length == desc->original_length &&
           memcmp(shader->original, desc->original, desc->original_length) == 0 &&
           !extensions_matter(shader, shader->extensions ^ desc->extensions);
}

static const char *find_title(arena *memory, const collected_shader *shader) {
    static const char marker[] = "#define SHADER_NAME ";
    const char *found = find_text(shader->source, shader->source_length, marker);
    if (!found) {
        return NULL;
    }
    const char *title = found + strlen(marker);
    title += strspn(title, " \t");
    size_t length = strcspn(title, "\r\n");
    return length ? arena_string(memory, title, length < MAX_TITLE_LENGTH ? length : MAX_TITLE_LENGTH) : NULL;
}

static bool set_origin(arena *memory, shader_origin *origin, const shader_desc *desc) {
    origin->path = arena_string(memory, desc->path, strlen(desc->path));
    origin->call = desc->from_file ? -1 : desc->call;
    return origin->path != NULL;
}

static bool add_origin(shader_collection *collection, collected_shader *shader, const shader_desc *desc) {
    if (strcmp(shader->origin.path, desc->path) == 0) {
        return true;
    }
    uint64_t key = XXH3_64bits_withSeed(desc->path, strlen(desc->path), shader->index);
    const shader_origin *known = map_get(&collection->later_origins, key);
    if (known && strcmp(known->path, desc->path) == 0) {
        return true;
    }
    shader_origin *added = arena_alloc(&collection->memory, sizeof *added);
    if (!added || !set_origin(&collection->memory, added, desc)) {
        return false;
    }
    shader->last_origin->next = added;
    shader->last_origin = added;
    return map_put(&collection->later_origins, key, added);
}

static collected_shader *create_shader(arena *memory, const shader_desc *desc, uint64_t hash) {
    collected_shader *shader = arena_alloc(memory, sizeof *shader);
    if (!shader) {
        return NULL;
    }
    char name[sizeof "0123456789ab.vert"];
    snprintf(name, sizeof name, "%012" PRIx64 ".%s", hash >> NAME_HASH_SHIFT,
             desc->stage == GLSL_VERTEX ? "vert" : "frag");
    *shader = (collected_shader){
        .stage = desc->stage,
        .source = arena_string(memory, desc->source, desc->source_length),
        .source_length = desc->source_length,
        .original_length = desc->original_length,
        .extensions = desc->extensions,
        .limits = desc->limits,
        .from_file = desc->from_file,
        .file_name = arena_string(memory, name, strlen(name)),
    };
    bool is_recoded = desc->original_length != desc->source_length ||
                      memcmp(desc->original, desc->source, desc->source_length) != 0;
    shader->original =
        is_recoded ? arena_string(memory, desc->original, desc->original_length) : shader->source;
    if (!shader->source || !shader->original || !shader->file_name ||
        !set_origin(memory, &shader->origin, desc)) {
        return NULL;
    }
    shader->last_origin = &shader->origin;
    shader->label = desc->from_file ? shader->origin.path : shader->file_name;
    shader->title = find_title(memory, shader);
    return shader;
}

collected_shader *shader_collection_add_shader(shader_collection *collection, const shader_desc *desc) {
    shader_desc filled = *desc;
    filled.source = desc->source ? desc->source : "";
    filled.path = desc->path ? desc->path : "";
    if (!desc->original) {
        filled.original = filled.source;
        filled.original_length = filled.source_length;
    }
    uint64_t hash = XXH3_64bits(filled.original, filled.original_length);
    collected_shader *first = map_get(&collection->shaders_by_hash, hash);
    for (collected_shader *known = first; known; known = known->same_hash) {
        if (is_same(known, &filled)) {
            return add_origin(collection, known, &filled) ? known : NULL;
        }
    }

    collected_shader *shader = create_shader(&collection->memory, &filled, hash);
    if (!shader || !bytes_append(&collection->shader_list, &shader, sizeof(collected_shader *))) {
        return NULL;
    }
    shader->index = collection->shader_count++;
    shader->same_hash = first;
    collection->shaders = BYTES_ITEMS(&collection->shader_list, collected_shader *);
    return map_put(&collection->shaders_by_hash, hash, shader) ? shader : NULL;
}

collected_program *shader_collection_add_program(shader_collection *collection, collected_shader *vertex,
                                                 collected_shader *fragment) {
    uint64_t pair = (uint64_t)(vertex ? vertex->index + 1 : 0) << 32 | (fragment ? fragment->index + 1 : 0);
    collected_program *program = map_get(&collection->programs_by_pair, pair);
    if (program) {
        return program;
    }
    program = arena_alloc(&collection->memory, sizeof *program);
    if (!program || !bytes_append(&collection->program_list, &program, sizeof(collected_program *))) {
        return NULL;
    }
    *program = (collected_program){.index = collection->program_count++, .shaders = {vertex, fragment}};
    collection->programs = BYTES_ITEMS(&collection->program_list, collected_program *);
    return map_put(&collection->programs_by_pair, pair, program) ? program : NULL;
}

void shader_collection_add_draw(shader_collection *collection, collected_program *program, bool instanced) {
    collection->draws++;
    collection->instanced_draws += instanced;
    if (!program) {
        return;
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

void shader_collection_free(shader_collection *collection) {
    arena_free(&collection->memory);
    bytes_free(&collection->shader_list);
    bytes_free(&collection->program_list);
    map_free(&collection->shaders_by_hash);
    map_free(&collection->programs_by_pair);
    map_free(&collection->later_origins);
    *collection = (shader_collection){0};
}

glsl_options collected_shader_options(const collected_shader *shader) {
    return (glsl_options){
        .stage = shader->stage,
        .extensions = shader->extensions,
        .limits = shader->limits,
        .from_file = shader->from_file,
    };
}

glsl_shader *collected_shader_compile(const collected_shader *shader) {
    glsl_options options = collected_shader_options(shader);
    return glsl_compile(shader->source, shader->source_length, &options);
}
