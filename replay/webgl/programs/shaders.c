/* Shader objects: ES 2.0, 2.10.1, and WebGL 5.14.9. */
#include "glsl/translate.h"
#include "webgl/context/objects.h"
#include "webgl/programs/programs.h"

#include <stdlib.h>

void compilation_release(webgl_compilation *compilation) {
    if (compilation && --compilation->uses == 0) {
        glsl_shader_free(compilation->glsl);
        free(compilation);
    }
}

void shader_free(webgl_shader *shader) {
    bytes_free(&shader->source);
    compilation_release(shader->compilation);
    shader->compilation = NULL;
}

static bool require_shader_type(const webgl_call *call, uint32_t type) {
    return require_enum(call, type == GL_VERTEX_SHADER || type == GL_FRAGMENT_SHADER, "not a shader type");
}

static void create_shader(webgl_call *call) {
    webgl_shader *shader =
        require_shader_type(call, arg_uint(call, 0)) ? object_create(call, REEL_KIND_SHADER) : NULL;
    if (shader) {
        shader->type = arg_uint(call, 0);
    }
}

static void shader_source(webgl_call *call) {
    webgl_shader *shader = arg_object(call, 0);
    if (!shader) {
        return;
    }
    note_write(call->context, shader->object.id, SLOT_SOURCE, 0);
    shader->source.size = 0;
    if (!arg_is_missing(call, 1)) {
        require_memory(call->context, bytes_append(&shader->source, call->args[1].data, call->args[1].size));
    }
}

static uint32_t enabled_glsl_extensions(const webgl_context *context) {
    uint32_t extensions = 0;
    for (uint32_t i = 0; i < API_EXTENSION_COUNT; i++) {
        bool is_core = webgl_is_2(context) && api_extension_offers[i] == API_OFFER_PROMOTED;
        extensions |=
            webgl_has(context, i) && !is_core ? glsl_extension_from_webgl_name(api_extension_names[i]) : 0;
    }
    return extensions;
}

static void compile_shader(webgl_call *call) {
    webgl_shader *shader = arg_object(call, 0);
    if (!shader) {
        return;
    }
    note_read(call->context, shader->object.id, SLOT_SOURCE, 0);
    note_write(call->context, shader->object.id, SLOT_BUILD, 0);
    glsl_options options = {
        .stage = webgl_shader_stage(shader),
        .extensions = enabled_glsl_extensions(call->context),
        .limits = webgl_shader_limits(&call->context->profile),
        .webgl2 = webgl_is_2(call->context),
    };
    glsl_shader *glsl = glsl_compile(bytes_text(&shader->source), shader->source.size, &options);
    webgl_compilation *compilation = glsl ? malloc(sizeof *compilation) : NULL;
    if (!compilation) {
        glsl_shader_free(glsl);
        webgl_out_of_memory(call->context);
        return;
    }
    *compilation = (webgl_compilation){glsl, shader->object.id, 1};
    compilation_release(shader->compilation);
    shader->compilation = compilation;
}

static void get_shader_parameter(webgl_call *call) {
    const webgl_shader *shader = arg_asked_object(call);
    uint32_t name = arg_uint(call, 1);
    if (!shader) {
        return;
    }
    if (name == GL_COMPILE_STATUS) {
        answer(call, value_bool(shader->compilation && shader->compilation->glsl->valid));
    } else if (name == GL_DELETE_STATUS) {
        answer(call, value_bool(shader->object.is_deleted));
    } else if (name == GL_SHADER_TYPE) {
        answer_enum(call, shader->type, REEL_GROUP_ENUM);
    } else if (require_enum(call, is_completion_status(call, name), "not a shader parameter")) {
        answer_chosen(call, value_bool(true));
    }
}

static void get_shader_source(webgl_call *call) {
    const webgl_shader *shader = arg_asked_object(call);
    if (shader) {
        answer_copy(call, REEL_TYPE_STRING, shader->source.data, shader->source.size);
    }
}

static void get_shader_log(webgl_call *call) {
    const webgl_shader *shader = arg_asked_object(call);
    if (!shader) {
        return;
    }
    bytes *log = empty_scratch(call->context);
    const glsl_shader *glsl = shader->compilation ? shader->compilation->glsl : NULL;
    for (size_t i = 0; glsl && i < glsl->diagnostic_count; i++) {
        glsl_render_diagnostic(log, glsl, "shader", &glsl->diagnostics[i]);
    }
    answer_chosen(call, value_bytes(REEL_TYPE_STRING, bytes_text(log), log->size));
}

/* WEBGL_debug_shaders. It is empty for a shader that has not compiled. */
static void get_translated_source(webgl_call *call) {
    const webgl_shader *shader = arg_asked_object(call);
    if (!shader) {
        return;
    }
    bytes *text = empty_scratch(call->context);
    if (shader->compilation &&
        !glsl_translate(shader->compilation->glsl, &(glsl_translate_options){0}, text)) {
        text->size = 0;
    }
    answer_freely(call, value_bytes(REEL_TYPE_STRING, bytes_text(text), text->size), FREEDOM_ANY);
}

/* Below highp, it promises only the 16 bits that a back end may compute with. */
static void get_precision_format(webgl_call *call) {
    uint32_t precision = arg_uint(call, 1);
    if (require_shader_type(call, arg_uint(call, 0)) &&
        require_enum(call, precision >= GL_LOW_FLOAT && precision <= GL_HIGH_INT, "not a precision")) {
        static const int formats[2][2][3] = {{{15, 15, 10}, {127, 127, 23}}, {{15, 14, 0}, {31, 30, 0}}};
        bool is_high =
            precision == GL_HIGH_FLOAT || precision == GL_HIGH_INT || call->context->profile.mediump_is_highp;
        const int *format = formats[precision >= GL_LOW_INT][is_high];
        answer_text(call, REEL_TYPE_JSON, "{\"rangeMin\":%d,\"rangeMax\":%d,\"precision\":%d}", format[0],
                    format[1], format[2]);
    }
}

const webgl_handler_row webgl_shader_handlers[] = {
    {REEL_OP_compileShader, compile_shader},
    {REEL_OP_createShader, create_shader},
    {REEL_OP_getShaderInfoLog, get_shader_log},
    {REEL_OP_getShaderParameter, get_shader_parameter},
    {REEL_OP_getShaderPrecisionFormat, get_precision_format},
    {REEL_OP_getShaderSource, get_shader_source},
    {REEL_OP_getTranslatedShaderSource, get_translated_source},
    {REEL_OP_shaderSource, shader_source},
    {0},
};
