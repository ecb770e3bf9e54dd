/* Programs are built from their sources, and uniforms set by name, because a capture's locations join
 * nothing. */
#include "spector/import/importer.h"

#include "base/plain_locale.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

typedef struct uniform_in_trace {
    uint32_t location;
    uint64_t value_hash;
} uniform_in_trace;

/* JSON has null for NaN and the infinities, but a command's `text` spells them out. */
typedef struct spelled_value {
    uint64_t name_key; /* In the entry of a location: the key of its uniform's entry. */
    float values[16];
} spelled_value;

static reel_value string_value(const char *text) {
    return value_bytes(REEL_TYPE_STRING, text, strlen(text));
}

void import_compile_new_shaders(importer *self) {
    import_check_memory(self, !self->sources.out_of_memory);
    spector_source *source = self->last_compiled ? self->last_compiled->next : self->sources.first;
    for (; source; source = source->next) {
        reel_value type = value_integer(source->is_fragment ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        source->id = import_emit_create(self, IMPORT_CALL_WITH(createShader, type));
        EMIT(self, shaderSource, value_object(source->id),
             value_bytes(REEL_TYPE_STRING, source->text, source->length));
        EMIT(self, compileShader, value_object(source->id));
        self->last_compiled = source;
    }
}

/* "v", "v[0]" and element 0 of "v" are one, and so are "v[2]" and element 2 of "v". */
static uint64_t element_key(uint64_t program, const char *name, uint64_t element) {
    size_t length = strlen(name);
    const char *bracket = strrchr(name, '[');
    if (bracket && name[length - 1] == ']') {
        element += strtoul(bracket + 1, NULL, 10);
        length = (size_t)(bracket - name);
    }
    return XXH3_64bits_withSeed(name, length, program) + element;
}

static spelled_value *spelled_entry(importer *self, uint64_t key) {
    spelled_value *entry = map_get(&self->spelled_values, key);
    return entry ? entry : import_remember(self, &self->spelled_values, key, sizeof *entry);
}

void import_follow_uniform(importer *self, const import_command *command) {
    if (command->call.function->opcode == REEL_OP_getUniformLocation) {
        spelled_value *location = spelled_entry(self, spector_object_key(node_get(command->json, "result")));
        const char *name = node_text_or_empty(command->arguments[1]);
        if (location) {
            location->name_key = element_key(spector_object_key(command->arguments[0]), name, 0);
        }
        return;
    }
    const spelled_value *location = map_get(&self->spelled_values, spector_object_key(command->arguments[0]));
    if (!location) {
        return;
    }
    const char *text = node_text_or_empty(node_get(command->json, "text"));
    if (!strstr(text, "NaN") && !strstr(text, "Infinity")) {
        map_remove(&self->spelled_values, location->name_key);
        return;
    }
    spelled_value *entry = spelled_entry(self, location->name_key);
    locale_t host_locale = plain_locale_enter();
    for (size_t i = 0; entry && i < COUNT_OF(entry->values) && (text = strchr(text, ',')); i++) {
        entry->values[i] = strtof(++text, NULL);
    }
    plain_locale_leave(host_locale);
}

/* Appends one element of a uniform as words. False when the capture lacks a value. */
static bool append_element(importer *self, const api_variable_type *type, node *value, uint64_t key) {
    double numbers[16] = {node_number(value)};
    if (type->components > 1 &&
        import_read_numbers(value, numbers, COUNT_OF(numbers)) != (int)type->components) {
        return false;
    }
    bool is_float = type->base == GL_FLOAT;
    for (uint32_t i = 0; i < type->components; i++) {
        const spelled_value *spelled = isnan(numbers[i]) ? map_get(&self->spelled_values, key) : NULL;
        uint32_t word;
        if (is_float && spelled) {
            memcpy(&word, &spelled->values[i], sizeof word);
        } else if (!import_word_of(numbers[i], is_float, &word)) {
            return false;
        }
        bytes_append(&self->scratch, &word, sizeof word);
    }
    return true;
}

static bool read_uniform(importer *self, const api_variable_type *type, node *entry, uint64_t key) {
    self->scratch.size = 0;
    node *elements = node_get(entry, "values");
    if (!node_first(elements)) {
        return node_count(node_get(entry, "size"), INT32_MAX, 1) == 1 &&
               append_element(self, type, node_get(entry, "value"), key);
    }
    NODE_FOR_EACH(element, elements) {
        if (!append_element(self, type, node_get(element, "value"), key++)) {
            return false;
        }
    }
    return true;
}

static uint32_t reach_uniform(importer *self, uint64_t page_program, node *entry) {
    const api_variable_type *type = api_find_variable_type(spector_constant(node_get(entry, "type"), 0));
    const char *name = node_text_or_empty(node_get(entry, "name"));
    if (!type || node_number(node_get(entry, "blockIndice")) >= 0 ||
        (reel_function_by_opcode(type->setter)->flags & REEL_FLAG_WEBGL2 && !self->is_webgl2)) {
        return 0;
    }
    /* One without a value has no location: the browser's driver found it unused. */
    bool is_used = node_get(entry, "value") || node_get(entry, "values");
    uint64_t key = element_key(self->trace.program, name, 0);
    uniform_in_trace *uniform = map_get(&self->uniforms, key);
    if (!uniform && (uniform = import_remember(self, &self->uniforms, key, sizeof *uniform))) {
        reel_record query =
            IMPORT_CALL_WITH(getUniformLocation, value_object(self->trace.program), string_value(name));
        if (is_used) {
            uniform->location = import_emit_create(self, query);
        } else if (import_sampled_target(type->type)) {
            /* So that the replay, like the browser, asks nothing of that sampler's texture. */
            query.result = value_object(0);
            import_emit(self, &query);
        }
    }
    if (!is_used) {
        return 0;
    }
    const reel_function *setter = reel_function_by_opcode(type->setter);
    uint32_t last = setter->parameter_count - 1;
    bool is_whole = read_uniform(self, type, entry, element_key(page_program, name, 0));
    reel_value value = {.type = REEL_TYPE_MISSING};
    if (is_whole) {
        bool is_plain = type->base == GL_FLOAT || type->base == GL_UNSIGNED_INT;
        value = value_bytes(is_plain ? api_array_type(type->base) : REEL_TYPE_INT32, self->scratch.data,
                            self->scratch.size);
    }
    uint64_t hash = XXH3_64bits(value.data, value.size);
    if (uniform && uniform->value_hash != hash) {
        uniform->value_hash = hash;
        reel_record call = {.function = setter, .args = {value_object(uniform->location), value_bool(false)}};
        call.args[last] = value;
        import_emit(self, &call);
    }
    return is_whole ? 0 : REEL_LACK_VALUES;
}

static uint32_t build_program(importer *self, spector_pair shaders, node *snapshot) {
    reel_value program = value_object(import_emit_create(self, IMPORT_CALL(createProgram)));
    for (size_t stage = 0; stage < COUNT_OF(shaders.stages); stage++) {
        EMIT(self, attachShader, program, value_object(shaders.stages[stage]->id));
    }
    NODE_FOR_EACH(attribute, node_get(snapshot, "attributes")) {
        uint32_t location = node_count(node_get(attribute, "location"), IMPORT_MAX_ATTRIBUTES, UINT32_MAX);
        const char *name = node_text(node_get(attribute, "name"));
        if (name && location != UINT32_MAX) {
            EMIT(self, bindAttribLocation, program, value_integer(location), string_value(name));
        }
    }
    import_emit_varyings(self, (uint32_t)program.integer, snapshot);
    EMIT(self, linkProgram, program);
    return (uint32_t)program.integer;
}

static uint32_t find_program(importer *self, uint64_t page_program, spector_pair shaders, node *snapshot) {
    uint64_t parts[] = {page_program, shaders.stages[0]->id, shaders.stages[1]->id};
    uint64_t key = XXH3_64bits(parts, sizeof parts);
    NODE_FOR_EACH(attribute, node_get(snapshot, "attributes")) {
        key = node_hash(node_get(attribute, "location"), node_hash(node_get(attribute, "name"), key));
    }
    NODE_FOR_EACH(varying, node_get(snapshot, "transformFeedbacks")) {
        key =
            node_hash(node_get(varying, "name"), node_hash(node_get(snapshot, "transformFeedbackMode"), key));
    }
    uint32_t *id = map_get(&self->programs, key);
    if (!id && (id = import_remember(self, &self->programs, key, sizeof *id))) {
        *id = build_program(self, shaders, snapshot);
    }
    return id ? *id : 0;
}

uint32_t import_prepare_program(importer *self, spector_pair shaders, node *snapshot) {
    uint64_t page_program = spector_object_key(node_get(node_get(snapshot, "programStatus"), "program"));
    bool has_shaders = shaders.stages[0] && shaders.stages[1];
    uint32_t program = has_shaders ? find_program(self, page_program, shaders, snapshot) : 0;
    if (self->trace.program != program) {
        self->trace.program = program;
        EMIT(self, useProgram, value_object(program));
    }
    if (!has_shaders) {
        /* An empty snapshot is that of a draw with no program, which does nothing. */
        return node_first(snapshot) ? REEL_LACK_SHADERS : 0;
    }
    uint32_t lacks = import_prepare_blocks(self, snapshot);
    NODE_FOR_EACH(entry, node_get(snapshot, "uniforms")) {
        lacks |= reach_uniform(self, page_program, entry);
    }
    return lacks;
}
