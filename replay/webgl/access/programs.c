/* Shaders, programs and uniforms. */
#include "webgl/access/lister.h"

#include <string.h>

/* The elements from here on share one slot. */
enum {
    LAST_UNIFORM_SLOT = SLOT_EVERY - 1
};

static void list_uniform(const lister *list) {
    const webgl_program *program = list->context->program;
    list_binding(list, ACCESS_READ, BINDING_PROGRAM);
    if (!program) {
        return;
    }
    list_read(list, webgl_id(program), SLOT_BUILD, 0);
    const webgl_location *location = webgl_find(list->session, list_argument(list, 0), REEL_KIND_LOCATION);
    if (!location) {
        return;
    }
    const reel_function *function = list->record->function;
    const webgl_uniform *uniform = location->uniform;
    if (!uniform->glsl->is_active) {
        size_t index = (size_t)(uniform - location->executable->uniforms);
        bool is_alone = uniform->glsl->size == 1 && index < LAST_UNIFORM_SLOT;
        list_slot(list, is_alone ? ACCESS_WRITE : ACCESS_MODIFY, webgl_id(program), SLOT_INACTIVE_UNIFORM,
                  is_alone ? (uint32_t)index : LAST_UNIFORM_SLOT);
        return;
    }
    uint32_t last = function->parameter_count - 1;
    uint32_t count = 1;
    if (function->parameters[last].kind >= REEL_KIND_ANY) {
        uint32_t room = uniform->glsl->size - location->element;
        count = list->record->args[last].size / sizeof(webgl_scalar) / uniform->components;
        count = count < room ? count : room;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = uniform->first_slot + location->element + i;
        if (slot >= LAST_UNIFORM_SLOT) {
            list_slot(list, ACCESS_MODIFY, webgl_id(program), SLOT_UNIFORM, LAST_UNIFORM_SLOT);
            break;
        }
        list_write(list, webgl_id(program), SLOT_UNIFORM, slot);
    }
}

void list_program_release(const lister *list, const webgl_program *program) {
    list_read(list, webgl_id(program), SLOT_ATTACHMENT, SLOT_EVERY);
    for (size_t stage = 0; stage < COUNT_OF(program->shaders); stage++) {
        if (program->shaders[stage]) {
            list_slot(list, ACCESS_MODIFY, webgl_id(program->shaders[stage]), SLOT_FATE, 0);
        }
    }
}

static void list_use_program(const lister *list) {
    const webgl_program *previous = list->context->program;
    if (previous && previous->object.is_deleted) {
        list_read(list, webgl_id(previous), SLOT_FATE, 0);
        list_slot(list, ACCESS_MODIFY, webgl_id(previous), SLOT_FATE, 0);
        list_program_release(list, previous);
    }
    list_read(list, list_argument(list, 0), SLOT_BUILD, 0);
    list_binding(list, ACCESS_WRITE, BINDING_PROGRAM);
}

static void list_attachment_change(const lister *list) {
    const webgl_shader *shader = webgl_find(list->session, list_argument(list, 1), REEL_KIND_SHADER);
    if (shader) {
        glsl_stage stage = webgl_shader_stage(shader);
        list_read(list, list_argument(list, 0), SLOT_ATTACHMENT, stage);
        list_write(list, list_argument(list, 0), SLOT_ATTACHMENT, stage);
        list_slot(list, ACCESS_MODIFY, webgl_id(shader), SLOT_FATE, 0);
    }
}

static void list_link(const lister *list) {
    uint32_t id = list_argument(list, 0);
    const webgl_program *program = webgl_find(list->session, id, REEL_KIND_PROGRAM);
    for (size_t stage = 0; program && stage < COUNT_OF(program->shaders); stage++) {
        list_read(list, webgl_id(program->shaders[stage]), SLOT_BUILD, 0);
    }
    list_read(list, id, SLOT_ATTACHMENT, SLOT_EVERY);
    list_read(list, id, SLOT_SOURCE, 0);
    list_write(list, id, SLOT_BUILD, 0);
    list_write(list, id, SLOT_VALIDATION, 0);
    list_write(list, id, SLOT_UNIFORM, SLOT_EVERY);
    list_write(list, id, SLOT_INACTIVE_UNIFORM, SLOT_EVERY);
}

/* The replayer takes on the location that the browser chose. */
static bool fixes_attribute(const lister *list) {
    const webgl_program *program = webgl_find(list->session, list_argument(list, 0), REEL_KIND_PROGRAM);
    const webgl_executable *executable = program ? program->executable : NULL;
    const reel_value *name = &list->record->args[1];
    for (size_t i = 0; executable && name->type == REEL_TYPE_STRING && i < executable->glsl->attribute_count;
         i++) {
        const char *candidate = executable->glsl->attributes[i].name;
        if (strlen(candidate) == name->size && memcmp(candidate, name->data, name->size) == 0) {
            int64_t recorded = list->record->result.integer;
            return recorded >= 0 && recorded < WEBGL_MAX_ATTRIBUTES &&
                   executable->attribute_locations[i] >= 0 && !(executable->bound_mask >> recorded & 1);
        }
    }
    return false;
}

bool list_programs(const lister *list) {
    if (list->record->function->flags & REEL_FLAG_UNIFORM) {
        list_uniform(list);
        return true;
    }
    uint32_t id = list_argument(list, 0);
    switch (list->record->function->opcode) {
    case REEL_OP_useProgram:
        list_use_program(list);
        return true;
    case REEL_OP_shaderSource:
        list_write(list, id, SLOT_SOURCE, 0);
        return true;
    case REEL_OP_compileShader:
        list_read(list, id, SLOT_SOURCE, 0);
        list_write(list, id, SLOT_BUILD, 0);
        return true;
    case REEL_OP_attachShader:
    case REEL_OP_detachShader:
        list_attachment_change(list);
        return true;
    case REEL_OP_bindAttribLocation:
        list_slot(list, ACCESS_MODIFY, id, SLOT_SOURCE, 0);
        return true;
    case REEL_OP_linkProgram:
        list_link(list);
        return true;
    case REEL_OP_validateProgram:
        list_read(list, id, SLOT_BUILD, 0);
        list_read(list, id, SLOT_UNIFORM, SLOT_EVERY);
        list_write(list, id, SLOT_VALIDATION, 0);
        return true;
    case REEL_OP_getAttribLocation:
        list_read(list, id, SLOT_BUILD, 0);
        if (fixes_attribute(list)) {
            list_slot(list, ACCESS_MODIFY, id, SLOT_BUILD, 0);
        }
        return true;
    case REEL_OP_getUniformLocation:
        list_read(list, id, SLOT_BUILD, 0);
        return true;
    default:
        return false;
    }
}

void list_draw_program(const lister *list, const webgl_executable *executable) {
    list_read(list, executable->program_id, SLOT_UNIFORM, SLOT_EVERY);
    for (uint32_t i = 0; i < executable->sampler_count; i++) {
        const webgl_uniform *sampler = executable->samplers[i];
        for (uint32_t element = 0; element < sampler->glsl->size; element++) {
            uint32_t unit = (uint32_t)sampler->values[element].integer;
            list_read(list, list->context->id, SLOT_UNIT,
                      unit_slot(unit, sampler->base_type != GL_SAMPLER_2D));
            uint32_t texture = webgl_id(webgl_sampler_texture(list->context, sampler, element));
            if (texture) {
                list_read(list, texture, SLOT_TEXTURE_PARAMETER, SLOT_EVERY);
                list_read(list, texture, SLOT_STORAGE, SLOT_EVERY);
                list_read(list, texture, SLOT_CONTENT, SLOT_EVERY);
            }
        }
    }
}
