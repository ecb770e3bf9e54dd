#include "script.h"
#include "null/backend.h"
#include "recorded/recorded.h"
#include "resolve/resolver.h"

#include "support/scratch.h"

#include <criterion/criterion.h>

static const char vertex_source[] = "attribute vec2 corner; varying vec2 place;"
                                    "void main() {"
                                    "  place = corner * 0.5 + 0.5;"
                                    "  gl_Position = vec4(corner, corner.x * 0.25, 1.0);"
                                    "}";

static const char plain_source[] = "precision highp float; uniform vec4 colors[2];"
                                   "void main() { gl_FragColor = colors[0] + colors[1]; }";

static const char textured_source[] =
    "precision highp float; uniform vec4 colors[2]; uniform sampler2D first, second; varying vec2 place;"
    "void main() {"
    "  vec4 texel = 0.5 * (texture2D(first, place) + texture2D(second, place * 2.0));"
    "  gl_FragColor = (colors[0] + colors[1]) * texel;"
    "}";

script script_open(const char *name, uint32_t last_id) {
    static resolver idle;
    cr_assert_eq(resolver_open(&idle, &null_backend, &null_backend, &(reel_replayer_desc){0}, NULL), REEL_OK);
    script trace = {.path = scratch_path(name),
                    .session = recorded_session_create(&idle.table),
                    .bindings = bindings_create(),
                    .last_id = last_id};
    reel_error error;
    reel_writer_desc desc = {.path = trace.path, .overwrite = true};
    cr_assert_eq(reel_writer_open(&desc, &trace.writer, &error), REEL_OK, "%s", error.message);
    CALL(&trace, page, JSON("{\"source\":\"shim\"}"));
    return trace;
}

void script_close(script *trace) {
    cr_assert_eq(reel_writer_finish(trace->writer, NULL, NULL), REEL_OK);
    reel_writer_destroy(trace->writer);
    recorded_session_destroy(trace->session);
    bindings_destroy(trace->bindings);
}

/* Criterion's assertions are slow, so the ones that run for each record are made only when they fail. */
void script_add(script *trace, reel_record *record) {
    const reel_function *function = record->function;
    record->call = trace->calls;
    record->frame = trace->frames;
    record->context = trace->session->context ? trace->session->context->id : 0;
    if (function->opcode == REEL_OP_createContext || function->opcode == REEL_OP_useContext) {
        record->context = (uint32_t)record->args[0].integer;
    }
    reel_error error;
    reel_status status = recorded_execute(trace->session, record, &error);
    reel_answer answer = trace->session->effect.answer;
    bool is_comparable = answer == REEL_ANSWER_COMPUTED || answer == REEL_ANSWER_ALLOWED;
    if (status == REEL_OK && is_comparable && !api_kind_is_object(function->result.kind)) {
        record->result = trace->session->effect.result;
    }
    status = status == REEL_OK ? reel_writer_add(trace->writer, record, &error) : status;
    bool is_counted = trace->frames >= trace->first_counted_frame;
    status = status == REEL_OK ? bindings_add(trace->bindings, trace->session, record, is_counted, &error)
                               : status;
    if (status != REEL_OK) {
        cr_assert_fail("%s: %s", function->name, error.message);
    }
    trace->calls += !(function->flags & REEL_FLAG_EVENT);
    trace->frames += function->opcode == REEL_OP_endFrame;
}

uint32_t script_create(script *trace, reel_record *record) {
    record->result = OBJECT(++trace->last_id);
    script_add(trace, record);
    return trace->last_id;
}

static uint32_t make_context(script *trace, bool is_preserved, const char *members) {
    char info[600];
    snprintf(info, sizeof info,
             "{\"attributes\":{\"alpha\":true,\"antialias\":false,\"depth\":true,\"stencil\":true,"
             "\"preserveDrawingBuffer\":%s},%s}",
             is_preserved ? "true" : "false", members);
    uint32_t id = ++trace->last_id;
    CALL(trace, createContext, OBJECT(id), INT(SIDE), INT(SIDE), JSON(info));
    return id;
}

uint32_t script_context(script *trace, bool is_preserved) {
    return make_context(trace, is_preserved,
                        "\"extensions\":[\"OES_vertex_array_object\",\"WEBGL_lose_context\","
                        "\"ANGLE_instanced_arrays\",\"EXT_disjoint_timer_query\",\"OES_texture_float\","
                        "\"EXT_sRGB\",\"WEBGL_compressed_texture_s3tc\",\"WEBGL_depth_texture\"]");
}

uint32_t script_webgl2_context(script *trace, bool is_preserved) {
    return make_context(trace, is_preserved,
                        "\"version\":2,\"invalidationClears\":true,\"extensions\":[\"WEBGL_lose_context\","
                        "\"OES_draw_buffers_indexed\",\"EXT_color_buffer_float\","
                        "\"EXT_disjoint_timer_query_webgl2\"]");
}

void script_end_frame(script *trace) {
    CALL(trace, present, NONE);
    CALL(trace, endFrame, INT(1000 * (trace->frames + 1)));
}

void script_find_uniforms(script *trace, script_program *program) {
    program->colors[0] = CREATE(trace, getUniformLocation, OBJECT(program->id), STRING("colors[0]"));
    program->colors[1] = CREATE(trace, getUniformLocation, OBJECT(program->id), STRING("colors[1]"));
    if (program->samplers[0]) {
        program->samplers[0] = CREATE(trace, getUniformLocation, OBJECT(program->id), STRING("first"));
        program->samplers[1] = CREATE(trace, getUniformLocation, OBJECT(program->id), STRING("second"));
    }
}

script_program script_attach_shaders(script *trace, const char *vertex, const char *fragment) {
    script_program program = {.id = CREATE(trace, createProgram)};
    const char *sources[] = {vertex, fragment};
    for (size_t stage = 0; stage < COUNT_OF(sources); stage++) {
        uint32_t shader = CREATE(trace, createShader, INT(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER));
        CALL(trace, shaderSource, OBJECT(shader), STRING(sources[stage]));
        CALL(trace, compileShader, OBJECT(shader));
        CALL(trace, attachShader, OBJECT(program.id), OBJECT(shader));
        program.shaders[stage] = shader;
    }
    return program;
}

script_program script_make_program(script *trace, bool is_textured) {
    script_program program =
        script_attach_shaders(trace, vertex_source, is_textured ? textured_source : plain_source);
    program.samplers[0] = is_textured;
    CALL(trace, linkProgram, OBJECT(program.id));
    CALL(trace, useProgram, OBJECT(program.id));
    script_find_uniforms(trace, &program);
    return program;
}

uint32_t script_make_texture(script *trace, uint8_t shade) {
    uint8_t texels[SIDE * SIDE * 4];
    for (size_t i = 0; i < sizeof texels; i++) {
        texels[i] = (uint8_t)(shade + i);
    }
    uint32_t texture = CREATE(trace, createTexture);
    CALL(trace, bindTexture, INT(GL_TEXTURE_2D), OBJECT(texture));
    CALL(trace, texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(GL_RGBA), INT(SIDE), INT(SIDE), INT(0),
         INT(GL_RGBA), INT(GL_UNSIGNED_BYTE), value_bytes(REEL_TYPE_UINT8, texels, sizeof texels));
    CALL(trace, texParameteri, INT(GL_TEXTURE_2D), INT(GL_TEXTURE_MIN_FILTER), INT(GL_NEAREST));
    return texture;
}

uint32_t script_make_target(script *trace, uint32_t texture) {
    uint32_t framebuffer = CREATE(trace, createFramebuffer);
    CALL(trace, bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(framebuffer));
    CALL(trace, framebufferTexture2D, INT(GL_FRAMEBUFFER), INT(GL_COLOR_ATTACHMENT0), INT(GL_TEXTURE_2D),
         OBJECT(texture), INT(0));
    return framebuffer;
}

uint32_t script_make_triangles(script *trace) {
    uint32_t buffer = CREATE(trace, createBuffer);
    CALL(trace, bindBuffer, INT(GL_ARRAY_BUFFER), OBJECT(buffer));
    CALL(trace, bufferData, INT(GL_ARRAY_BUFFER), FLOATS(-1, -1, 3, -1, -1, 3, -1, -1, 1, -1, -1, 1),
         INT(GL_DYNAMIC_DRAW));
    CALL(trace, vertexAttribPointer, INT(0), INT(2), INT(GL_FLOAT), BOOL(false), INT(0), INT(0));
    CALL(trace, enableVertexAttribArray, INT(0));
    return buffer;
}

void script_set_color(script *trace, const script_program *program, float red, float green, float blue) {
    CALL(trace, uniform4f, OBJECT(program->colors[0]), NUMBER(red), NUMBER(green), NUMBER(blue), NUMBER(1));
}
