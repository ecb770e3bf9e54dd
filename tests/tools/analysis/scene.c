#include "scene.h"

#include "play/replayer.h"

scene_state scene;

uint64_t scene_add(reel_record *record) {
    record->call = scene.calls;
    record->frame = scene.frames;
    reel_error error;
    if (analysis_execute(scene.analysis, record, scene.level, &scene.frame, &error) != REEL_OK) {
        cr_assert_fail("%s", error.message);
    }
    const reel_effect *effect = &scene.replayer->session->effect;
    cr_assert(scene.version == 1 || !effect->error, "%s: %s", record->function->name, effect->reason);
    scene.calls += !(record->function->flags & REEL_FLAG_EVENT);
    scene.frames += record->function->opcode == REEL_OP_endFrame;
    return record->call;
}

uint32_t scene_create(reel_record *record) {
    record->result = OBJECT(++scene.last_id);
    scene_add(record);
    return scene.last_id;
}

static void attach_shader(uint32_t program, uint32_t type, const char *source) {
    uint32_t shader = CREATE(createShader, INT(type));
    CALL(shaderSource, OBJECT(shader), STRING(source));
    CALL(compileShader, OBJECT(shader));
    CALL(attachShader, OBJECT(program), OBJECT(shader));
}

static uint32_t use_program(uint32_t program) {
    CALL(linkProgram, OBJECT(program));
    CALL(useProgram, OBJECT(program));
    cr_assert_eq(scene.replayer->session->effect.error, 0, "the program does not link");
    uint32_t side = CREATE(getUniformLocation, OBJECT(program), STRING("side"));
    CALL(uniform1f, OBJECT(side), NUMBER(SIDE));
    uint32_t color = CREATE(getUniformLocation, OBJECT(program), STRING("color"));
    scene.color = webgl_id(webgl_find(scene.replayer->session, color, REEL_KIND_LOCATION));
    return program;
}

uint32_t scene_program(const char *statements) {
    char fragment[400];
    snprintf(fragment, sizeof fragment,
             "#extension GL_EXT_frag_depth : enable\n"
             "precision highp float; uniform vec4 color; void main() { gl_FragColor = color; %s }",
             statements);
    uint32_t program = CREATE(createProgram);
    attach_shader(program, GL_VERTEX_SHADER,
                  "attribute vec3 corner; uniform float side;"
                  "void main() {"
                  "  gl_Position = vec4(corner.xy / side * 2.0 - 1.0, corner.z, 1.0);"
                  "  gl_PointSize = 4.0;"
                  "}");
    attach_shader(program, GL_FRAGMENT_SHADER, fragment);
    return use_program(program);
}

uint32_t scene_program_300(const char *fragment, const char *captured) {
    char source[400];
    snprintf(source, sizeof source, "#version 300 es\nprecision highp float; %s", fragment);
    uint32_t program = CREATE(createProgram);
    attach_shader(program, GL_VERTEX_SHADER,
                  "#version 300 es\nin vec3 corner; uniform float side; out vec3 moved;"
                  "void main() {"
                  "  gl_Position = vec4(corner.xy / side * 2.0 - 1.0, corner.z, 1.0);"
                  "  moved = corner * 2.0;"
                  "}");
    attach_shader(program, GL_FRAGMENT_SHADER, source);
    if (captured) {
        CALL(transformFeedbackVaryings, OBJECT(program), JSON(captured), INT(GL_INTERLEAVED_ATTRIBS));
    }
    return use_program(program);
}

uint32_t scene_texture(uint32_t format, int layers) {
    uint32_t texture = CREATE(createTexture);
    CALL(bindTexture, INT(layers ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D), OBJECT(texture));
    if (layers) {
        CALL(texStorage3D, INT(GL_TEXTURE_2D_ARRAY), INT(1), INT(format), INT(SIDE), INT(SIDE), INT(layers));
    } else {
        CALL(texStorage2D, INT(GL_TEXTURE_2D), INT(1), INT(format), INT(SIDE), INT(SIDE));
    }
    return texture;
}

uint32_t scene_renderbuffer(uint32_t format, int samples) {
    uint32_t renderbuffer = CREATE(createRenderbuffer);
    CALL(bindRenderbuffer, INT(GL_RENDERBUFFER), OBJECT(renderbuffer));
    CALL(renderbufferStorageMultisample, INT(GL_RENDERBUFFER), INT(samples), INT(format), INT(SIDE),
         INT(SIDE));
    return renderbuffer;
}

static void attach_image(uint32_t point, uint32_t id) {
    if (webgl_find(scene.replayer->session, id, REEL_KIND_TEXTURE)) {
        CALL(framebufferTexture2D, INT(GL_FRAMEBUFFER), INT(point), INT(GL_TEXTURE_2D), OBJECT(id), INT(0));
    } else {
        CALL(framebufferRenderbuffer, INT(GL_FRAMEBUFFER), INT(point), INT(GL_RENDERBUFFER), OBJECT(id));
    }
}

uint32_t scene_framebuffer(uint32_t color, uint32_t depth) {
    uint32_t framebuffer = CREATE(createFramebuffer);
    scene_bind(framebuffer);
    attach_image(GL_COLOR_ATTACHMENT0, color);
    attach_image(GL_DEPTH_ATTACHMENT, depth);
    return framebuffer;
}

void scene_bind(uint32_t framebuffer) {
    CALL(bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(framebuffer));
}

uint32_t scene_buffer(uint32_t target, int size) {
    uint32_t buffer = CREATE(createBuffer);
    CALL(bindBuffer, INT(target), OBJECT(buffer));
    CALL(bufferData_size, INT(target), INT(size), INT(GL_STREAM_READ));
    return buffer;
}

uint64_t scene_blit(uint32_t from, uint32_t to, uint32_t mask) {
    CALL(bindFramebuffer, INT(GL_READ_FRAMEBUFFER), OBJECT(from));
    CALL(bindFramebuffer, INT(GL_DRAW_FRAMEBUFFER), OBJECT(to));
    return CALL(blitFramebuffer, INT(0), INT(0), INT(SIDE), INT(SIDE), INT(0), INT(0), INT(SIDE), INT(SIDE),
                INT(mask), INT(GL_NEAREST));
}

void scene_add_context(bool is_antialiased) {
    char info[400];
    snprintf(
        info, sizeof info,
        "{\"version\":%u,\"attributes\":{\"alpha\":true,\"antialias\":%s,\"depth\":true,\"stencil\":true},"
        "\"parameters\":{\"SAMPLES\":%d},\"extensions\":[\"EXT_frag_depth\",\"ANGLE_instanced_arrays\","
        "\"WEBGL_multi_draw\",\"WEBGL_depth_texture\",\"OES_draw_buffers_indexed\"]}",
        scene.version, is_antialiased ? "true" : "false", is_antialiased ? 4 : 0);
    scene.context = ++scene.last_id;
    scene.rectangles = 0;
    CALL(createContext, OBJECT(scene.context), INT(SIDE), INT(SIDE), JSON(info));
    static const char *const extensions[] = {"EXT_frag_depth", "ANGLE_instanced_arrays", "WEBGL_multi_draw",
                                             "WEBGL_depth_texture"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        scene_add(RECORD_GIVING(BOOL(true), getExtension, STRING(extensions[i])));
    }
    uint32_t buffer = CREATE(createBuffer);
    CALL(bindBuffer, INT(GL_ARRAY_BUFFER), OBJECT(buffer));
    CALL(vertexAttribPointer, INT(0), INT(3), INT(GL_FLOAT), BOOL(false), INT(0), INT(0));
    CALL(enableVertexAttribArray, INT(0));
    scene_program("");
}

static void open_version(uint32_t version, const reel_replayer_desc *desc, bool is_antialiased) {
    scene = (scene_state){.level = ANALYSIS_SKIP, .version = version};
    reel_error error;
    reel_status status = desc ? reel_replayer_create(desc, &scene.replayer, &error)
                              : analysis_create_replayer(&(reel_replayer_desc){0}, &scene.replayer, &error);
    cr_assert_eq(status, REEL_OK, "%s", error.message);
    scene.analysis = analysis_create();
    cr_assert_not_null(scene.analysis);
    analysis_attach(scene.analysis, scene.replayer);
    scene_add_context(is_antialiased);
    scene_end_frame();
    scene.level = ANALYSIS_MEASURE;
}

void scene_open_on(const reel_replayer_desc *desc, bool is_antialiased) {
    open_version(1, desc, is_antialiased);
}

void scene_open_webgl2(void) {
    open_version(2, NULL, false);
}

void scene_open(void) {
    scene_open_on(NULL, false);
}

void scene_close(void) {
    reel_replayer_destroy(scene.replayer);
    reel_analysis_destroy(scene.analysis);
}

void scene_upload(const float (*corners)[3], size_t count) {
    CALL(bufferData, INT(GL_ARRAY_BUFFER), value_bytes(REEL_TYPE_FLOAT32, corners, count * sizeof *corners),
         INT(GL_STREAM_DRAW));
}

uint64_t scene_rectangle(float x, float y, float width, float height, float z) {
    UPLOAD({x, y, z}, {x + width, y, z}, {x, y + height, z}, {x + width, y + height, z});
    CALL(uniform4f, OBJECT(scene.color), NUMBER((double)(++scene.rectangles % 16) / 16), NUMBER(0.5),
         NUMBER(1), NUMBER(0.5));
    return CALL(drawArrays, INT(GL_TRIANGLE_STRIP), INT(0), INT(4));
}

uint64_t scene_cover(float z) {
    return scene_rectangle(0, 0, SIDE, SIDE, z);
}

const reel_analysis_frame *scene_end_frame(void) {
    CALL(present, NONE);
    CALL(discard, NONE);
    CALL(endFrame, INT(1000 * (scene.frames + 1)));
    return scene.frame;
}

const reel_analysis_finding *end_frame_and_find(reel_analysis_finding_kind kind) {
    const reel_analysis_frame *frame = scene_end_frame();
    for (size_t i = 0; i < frame->finding_count; i++) {
        if (frame->findings[i].kind == kind) {
            return &frame->findings[i];
        }
    }
    return NULL;
}
