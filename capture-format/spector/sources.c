/* Follows the shaders and programs of a capture, to collect each source once. */
#include "spector/sources.h"

#include "api/api.h"

#include <string.h>
#include <xxhash.h>

typedef struct shader_object {
    uint32_t type; /* 0 when it was made before the capture. */
    spector_source *source;
} shader_object;

typedef struct program_object {
    shader_object *attached[2];
    spector_pair linked;
} program_object;

static void *remember(spector_sources *sources, map *table, uint64_t key, void *value) {
    if (!value || !map_put(table, key, value)) {
        sources->out_of_memory = true;
        return NULL;
    }
    return value;
}

static void *find_object(spector_sources *sources, map *table, node *object, size_t size) {
    uint64_t key = spector_object_key(object);
    void *found = map_get(table, key);
    return found || !key ? found : remember(sources, table, key, arena_alloc(&sources->memory, size));
}

static spector_source *intern(spector_sources *sources, bool is_fragment, const char *text, size_t length) {
    uint64_t key = XXH3_64bits_withSeed(text, length, is_fragment);
    spector_source *source = map_get(&sources->by_text, key);
    if (source || length == 0) {
        return source;
    }
    const char *copy = arena_string(&sources->memory, text, length);
    source = copy ? arena_alloc(&sources->memory, sizeof *source) : NULL;
    if (!remember(sources, &sources->by_text, key, source)) {
        return NULL;
    }
    *source = (spector_source){.is_fragment = is_fragment, .text = copy, .length = length};
    source->has_views = memmem(text, length, "num_views", strlen("num_views")) != NULL;
    *(sources->last ? &sources->last->next : &sources->first) = source;
    sources->last = source;
    return source;
}

/* Every draw repeats its sources, so they are recognised without being decoded. */
static spector_source *intern_node(spector_sources *sources, bool is_fragment, node *text) {
    uint64_t key = node_hash(text, is_fragment ? 2 : 0);
    spector_source *source = map_get(&sources->by_spelling, key);
    if (source || !node_text(text)) {
        return source;
    }
    source = intern(sources, is_fragment, text->text, text->length);
    return source ? remember(sources, &sources->by_spelling, key, source) : NULL;
}

static void read_entries(spector_sources *sources, node *entries, spector_pair *pair) {
    NODE_FOR_EACH(entry, entries) {
        uint32_t by_order = entry == entries->first ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER;
        uint32_t type = spector_constant(node_get(entry, "shaderType"),
                                         spector_constant(node_get(entry, "SHADER_TYPE"), by_order));
        spector_source *source = intern_node(sources, type == GL_FRAGMENT_SHADER, node_get(entry, "source"));
        if (source) {
            node *status = node_get(entry, "COMPILE_STATUS");
            source->has_status = status != NULL;
            source->compiled = node_is(status, NODE_TRUE);
            pair->stages[source->is_fragment] = source;
        }
    }
}

static size_t unescape_html(char *text, size_t length) {
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;"};
    char *out = text;
    for (const char *at = text; at < text + length; at++) {
        char character = *at;
        for (size_t i = 0; *at == '&' && i < COUNT_OF(entities); i++) {
            if (strncmp(at, entities[i], strlen(entities[i])) == 0) {
                character = "<>&"[i];
                at += strlen(entities[i]) - 1;
            }
        }
        *out++ = character;
    }
    return (size_t)(out - text);
}

/* An argument of more than 50 characters is left out, but `text` is "shaderSource: SHADER, SOURCE". */
static void set_source(spector_sources *sources, shader_object *shader, node *command) {
    node *arguments = node_get(command, "commandArguments");
    node *given = node_at(arguments, 1);
    if (!node_text(given)) {
        return;
    }
    char *text = given->text;
    size_t length = given->length;
    if (strncmp(text, SPECTOR_OMITTED, strlen(SPECTOR_OMITTED)) == 0) {
        node *line = node_get(command, "text");
        node *label = node_get(node_get(node_at(arguments, 0), SPECTOR_TAG), "displayText");
        size_t label_end = strlen("shaderSource: ") + strlen(node_text_or_empty(label));
        text = node_text(line) && line->length > label_end ? strstr(line->text + label_end, ", ") : NULL;
        if (!text) {
            return;
        }
        text += strlen(", ");
        length = line->length - (size_t)(text - line->text);
        length = sources->text_is_html ? unescape_html(text, length) : length;
    }
    bool is_fragment = shader->type ? shader->type == GL_FRAGMENT_SHADER
                                    : !memmem(text, length, "gl_Position", strlen("gl_Position"));
    shader->source = intern(sources, is_fragment, text, length);
    shader->type = is_fragment ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER;
}

static shader_object *find_shader(spector_sources *sources, node *object) {
    return find_object(sources, &sources->shaders, object, sizeof(shader_object));
}

static program_object *find_program(spector_sources *sources, node *object) {
    return find_object(sources, &sources->programs, object, sizeof(program_object));
}

static spector_pair describe_program(spector_sources *sources, node *object, bool links, node *entries) {
    program_object unnamed = {0};
    program_object *program = find_program(sources, object);
    program = program ? program : &unnamed;
    for (size_t stage = 0; links && stage < COUNT_OF(program->attached); stage++) {
        program->linked.stages[stage] = program->attached[stage] ? program->attached[stage]->source : NULL;
    }
    entries = node_first(entries) ? entries : node_get(node_get(object, SPECTOR_CUSTOM_DATA), "shaders");
    read_entries(sources, entries, &program->linked);
    return program->linked;
}

spector_pair spector_sources_follow(spector_sources *sources, node *command) {
    node *draw = node_get(command, "DrawCall");
    if (node_first(draw)) {
        node *program = node_get(node_get(draw, "programStatus"), "program");
        return describe_program(sources, program, false, node_get(draw, "shaders"));
    }
    node *name = node_get(command, "name");
    node *arguments = node_get(command, "commandArguments");
    node *first = node_at(arguments, 0);
    if (node_text_is(name, "linkProgram") || node_text_is(name, "useProgram")) {
        return describe_program(sources, first, node_text_is(name, "linkProgram"), NULL);
    }
    if (node_text_is(name, "createShader")) {
        shader_object *shader = find_shader(sources, node_get(command, "result"));
        if (shader) {
            *shader = (shader_object){.type = spector_constant(first, 0)};
        }
    } else if (node_text_is(name, "shaderSource")) {
        shader_object *shader = find_shader(sources, first);
        if (shader) {
            set_source(sources, shader, command);
        }
    } else if (node_text_is(name, "attachShader")) {
        program_object *program = find_program(sources, first);
        shader_object *shader = find_shader(sources, node_at(arguments, 1));
        if (program && shader && shader->type) {
            program->attached[shader->type == GL_FRAGMENT_SHADER] = shader;
        }
    }
    return (spector_pair){0};
}

void spector_sources_free(spector_sources *sources) {
    arena_free(&sources->memory);
    map_free(&sources->by_spelling);
    map_free(&sources->by_text);
    map_free(&sources->shaders);
    map_free(&sources->programs);
}
