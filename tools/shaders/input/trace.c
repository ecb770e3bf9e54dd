/*
 * Follows a trace's shader and program objects as WebGL does, without running anything. A replayer will not
 * do: it goes by its own verdict on a shader, while draws must be counted by the browser's.
 */
#include "shaders/input/input.h"

#include "api/api.h"
#include "base/json_reader.h"
#include "base/map.h"
#include "recorded/follower.h"

#include <glreel/play.h>
#include <inttypes.h>
#include <string.h>

enum {
    MAX_EXTENSION_NAME = 64
};

/* What a context keeps when it is lost. */
typedef struct context_rules {
    bool webgl2;
    glsl_limits limits;
} context_rules;

typedef struct context_state {
    context_rules rules;
    uint32_t extensions;
    struct object *program;
} context_state;

/* A shader or a program. */
typedef struct object {
    context_state *context;
    bool is_program;
    bool is_deleted;
    struct object *next;

    reel_stage stage;
    bytes source;
    bool awaits_compile; /* `source` has not been gathered. */
    uint64_t source_call;
    reel_shader *compiled;

    struct object *attached[2]; /* By reel_stage. */
    reel_shader_program *linked;
    bool link_failed;
    const char *captured; /* The first name for transform feedback, or NULL. */
} object;

typedef struct trace_walk {
    reel_inventory *inventory;
    const char *path;
    arena memory;
    map contexts;
    map objects;
    object *first;
    object *last;
    uint64_t missing_sources;
    bool out_of_memory;
} trace_walk;

static void *track(trace_walk *walk, map *table, uint64_t id, size_t size) {
    void *tracked = arena_alloc(&walk->memory, size);
    if (!tracked || !map_put(table, id, tracked)) {
        walk->out_of_memory = true;
        return NULL;
    }
    return tracked;
}

static context_rules read_rules(const reel_value *info) {
    cJSON *root = json_parse(info->data, info->size);
    webgl_profile profile = profile_from_info(root);
    cJSON_Delete(root);
    return (context_rules){profile.version == 2, webgl_shader_limits(&profile)};
}

static void enable_extension(context_state *context, const reel_record *record) {
    const reel_value *given = &record->args[0];
    if (record->result.integer && given->type == REEL_TYPE_STRING && given->size < MAX_EXTENSION_NAME) {
        api_extension extension = api_extension_by_name(given->data, given->size);
        if (extension != API_EXTENSION_COUNT) {
            context->extensions |= glsl_extension_from_webgl_name(api_extension_names[extension]);
        }
    }
}

static void create_object(trace_walk *walk, context_state *context, const reel_record *record) {
    uint64_t id = (uint64_t)record->result.integer;
    object *created = id ? track(walk, &walk->objects, id, sizeof *created) : NULL;
    if (!created) {
        return;
    }
    created->context = context;
    created->is_program = record->function->opcode == REEL_OP_createProgram;
    if (!created->is_program) {
        created->stage = record->args[0].integer == GL_VERTEX_SHADER ? REEL_VERTEX : REEL_FRAGMENT;
    }
    *(walk->last ? &walk->last->next : &walk->first) = created;
    walk->last = created;
}

/* NULL unless the argument is an object of its parameter's kind, from this context. */
static object *find_object(const trace_walk *walk, const context_state *context, const reel_record *record,
                           uint32_t argument) {
    if (argument >= record->function->parameter_count) {
        return NULL;
    }
    reel_kind kind = record->function->parameters[argument].kind;
    if (kind != REEL_KIND_PROGRAM && kind != REEL_KIND_SHADER) {
        return NULL;
    }
    object *found = map_get(&walk->objects, (uint64_t)record->args[argument].integer);
    bool fits = found && found->context == context && found->is_program == (kind == REEL_KIND_PROGRAM);
    return fits ? found : NULL;
}

static reel_shader *gather(trace_walk *walk, object *shader, uint64_t call) {
    shader_desc desc = {
        .stage = shader->stage,
        .source = shader->source.data,
        .source_length = shader->source.size,
        .extensions = shader->context->extensions,
        .limits = shader->context->rules.limits,
        .webgl2 = shader->context->rules.webgl2,
        .path = walk->path,
        .call = (int64_t)call,
    };
    shader->awaits_compile = false;
    reel_shader *gathered = inventory_add_shader(walk->inventory, &desc);
    walk->out_of_memory |= !gathered;
    return gathered;
}

static void gather_uncompiled(trace_walk *walk, object *shader) {
    if (shader->awaits_compile) {
        gather(walk, shader, shader->source_call);
    }
}

static void set_source(trace_walk *walk, object *shader, const reel_record *record) {
    gather_uncompiled(walk, shader);
    const reel_value *source = &record->args[1];
    bytes_free(&shader->source);
    if (source->type != REEL_TYPE_STRING) {
        walk->missing_sources++;
    } else if (source->size > 0) {
        shader->awaits_compile = bytes_append(&shader->source, source->data, source->size);
        shader->source_call = record->call;
        walk->out_of_memory |= shader->source.failed;
    }
}

static bool is_answer_to(const reel_record *record, int64_t name) {
    return record->args[1].integer == name && record->result.type == REEL_TYPE_BOOL;
}

static void follow_shader_call(trace_walk *walk, object *shader, const reel_record *record) {
    switch (record->function->opcode) {
    case REEL_OP_shaderSource:
        set_source(walk, shader, record);
        break;
    case REEL_OP_compileShader:
        shader->compiled = shader->source.size ? gather(walk, shader, record->call) : NULL;
        break;
    case REEL_OP_getShaderParameter:
        if (shader->compiled && is_answer_to(record, GL_COMPILE_STATUS)) {
            shader->compiled->verdict =
                record->result.integer ? REEL_SHADER_VERDICT_ACCEPTED : REEL_SHADER_VERDICT_REJECTED;
        }
        break;
    case REEL_OP_deleteShader:
        shader->is_deleted = true;
        break;
    default:
        break;
    }
}

static void link_program(trace_walk *walk, object *program) {
    reel_shader *shaders[2];
    for (size_t stage = 0; stage < COUNT_OF(shaders); stage++) {
        shaders[stage] = program->attached[stage] ? program->attached[stage]->compiled : NULL;
    }
    program->linked = NULL;
    program->link_failed = !shaders[REEL_VERTEX] || !shaders[REEL_FRAGMENT];
    if (shaders[REEL_VERTEX] || shaders[REEL_FRAGMENT]) {
        program->linked =
            inventory_add_program(walk->inventory, shaders[REEL_VERTEX], shaders[REEL_FRAGMENT], walk->path);
        walk->out_of_memory |= !program->linked || (program->captured &&
                                                    !inventory_note_captured(walk->inventory, program->linked,
                                                                             program->captured));
    }
}

static void set_captured(trace_walk *walk, object *program, const reel_value *list) {
    cJSON *names = json_parse(list->data, list->size);
    const char *first = cJSON_GetStringValue(cJSON_GetArrayItem(names, 0));
    program->captured = first ? arena_string(&walk->memory, first, strlen(first)) : NULL;
    walk->out_of_memory |= first && !program->captured;
    cJSON_Delete(names);
}

static void follow_program_call(trace_walk *walk, object *program, const reel_record *record) {
    object *shader = find_object(walk, program->context, record, 1);
    switch (record->function->opcode) {
    case REEL_OP_attachShader:
        if (shader && !shader->is_deleted && !program->attached[shader->stage]) {
            program->attached[shader->stage] = shader;
        }
        break;
    case REEL_OP_detachShader:
        if (shader && program->attached[shader->stage] == shader) {
            program->attached[shader->stage] = NULL;
        }
        break;
    case REEL_OP_transformFeedbackVaryings:
        set_captured(walk, program, &record->args[1]);
        break;
    case REEL_OP_linkProgram:
        link_program(walk, program);
        break;
    case REEL_OP_getProgramParameter:
        if (is_answer_to(record, GL_LINK_STATUS)) {
            program->link_failed = !record->result.integer;
        }
        break;
    case REEL_OP_useProgram:
        /* WebGL refuses any other, and keeps the program that it had. */
        if (program->linked && !program->link_failed && !program->is_deleted) {
            program->context->program = program;
        }
        break;
    case REEL_OP_deleteProgram:
        program->is_deleted = true;
        break;
    default:
        break;
    }
}

static void follow_call(trace_walk *walk, context_state *context, const reel_record *record) {
    reel_opcode opcode = record->function->opcode;
    object *subject = find_object(walk, context, record, 0);
    if (subject) {
        (subject->is_program ? follow_program_call : follow_shader_call)(walk, subject, record);
    } else if (record->function->flags & REEL_FLAG_DRAW) {
        const object *program = context->program;
        inventory_add_draw(walk->inventory, program && !program->link_failed ? program->linked : NULL,
                           record->function->flags & REEL_FLAG_INSTANCED);
    } else if (opcode == REEL_OP_useProgram && record->args[0].integer == 0) {
        context->program = NULL;
    } else if (opcode == REEL_OP_createShader || opcode == REEL_OP_createProgram) {
        create_object(walk, context, record);
    } else if (opcode == REEL_OP_getExtension) {
        enable_extension(context, record);
    }
}

/* A restored context gets a state of its own, which leaves the objects of the lost one behind. */
static reel_status follow_record(void *user, const reel_record *record, reel_error *error) {
    trace_walk *walk = user;
    reel_opcode opcode = record->function->opcode;
    uint64_t id = opcode == REEL_OP_createContext ? (uint64_t)record->args[0].integer : record->context;
    context_state *context = map_get(&walk->contexts, id);
    bool is_lost = opcode == REEL_OP_contextLost || opcode == REEL_OP_loseContext;
    if (opcode == REEL_OP_createContext || (context && (is_lost || opcode == REEL_OP_contextRestored))) {
        context_rules rules = opcode == REEL_OP_createContext ? read_rules(&record->args[3]) : context->rules;
        context = track(walk, &walk->contexts, id, sizeof *context);
        if (context) {
            context->rules = rules;
        }
    } else if (context && !(record->function->flags & (REEL_FLAG_EVENT | REEL_FLAG_UNIFORM))) {
        follow_call(walk, context, record);
    }
    return walk->out_of_memory ? error_out_of_memory(error) : REEL_OK;
}

reel_status inventory_add_trace(reel_inventory *inventory, const char *path, reel_error *error) {
    reel_reader *reader = NULL;
    reel_status status =
        reel_reader_open(&(reel_reader_desc){.path = path, .skip_payloads = true}, &reader, error);
    trace_walk walk = {.inventory = inventory, .path = path};
    if (status == REEL_OK) {
        status =
            reel_play(&(reel_play_desc){.reader = reader, .user = &walk, .before = follow_record}, error);
    }
    reel_summary summary;
    if (status == REEL_END && reel_reader_summary(reader, false, &summary, NULL) == REEL_OK &&
        summary.unrecorded) {
        status = reel_error_set(error, REEL_ERROR_INCOMPLETE, "%s: the trace is incomplete: %s", path,
                                summary.unrecorded);
    }
    reel_reader_destroy(reader);

    for (object *each = walk.first; each; each = each->next) {
        gather_uncompiled(&walk, each);
        bytes_free(&each->source);
    }
    map_free(&walk.contexts);
    map_free(&walk.objects);
    arena_free(&walk.memory);
    if (walk.out_of_memory) {
        return error_out_of_memory(error);
    }
    if (status == REEL_END && walk.missing_sources) {
        return reel_error_set(error, REEL_ERROR_INCOMPLETE,
                              "%s: the source is missing from %" PRIu64
                              " of its shaderSource calls; record the page "
                              "with 'glreel record' to get them all",
                              path, walk.missing_sources);
    }
    return status == REEL_END ? REEL_OK : status;
}
