/* What the state's JSON has of WebGL 2. */
#include "base/json_reader.h"
#include "script.h"
#include "support/scratch.h"

#include <glreel/play.h>
#include <glreel/state.h>

#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

static script trace;
static cJSON *state;

static void set_up(void) {
    trace = script_open("state.reel", 0);
    script_webgl2_context(&trace, false);
}

static void tear_down(void) {
    cJSON_Delete(state);
}

TestSuite(state, .init = set_up, .fini = tear_down);

/* The path is like "programs/0/id". The expected JSON has single quotes. */
REEL_PRINTF(2) static void expect(const char *path, const char *format, ...) {
    const cJSON *item = state;
    char *keys = strdup(path);
    for (char *rest = keys, *key; (key = strsep(&rest, "/"));) {
        item = cJSON_IsArray(item) ? cJSON_GetArrayItem(item, (int)strtol(key, NULL, 10))
                                   : json_member(item, key);
    }
    free(keys);
    cr_assert_not_null(item, "there is no %s", path);
    char *actual = cJSON_PrintUnformatted(item);
    for (char *quote; (quote = strchr(actual, '"'));) {
        *quote = '\'';
    }
    bytes expected = {0};
    va_list arguments;
    va_start(arguments, format);
    bytes_vprintf(&expected, format, arguments);
    va_end(arguments);
    cr_expect_str_eq(actual, bytes_text(&expected), "%s is %s", path, actual);
    bytes_free(&expected);
    free(actual);
}

/* Only a state with a folder for pictures has a driver. */
static void read_state(reel_state_desc desc) {
    cr_assert_eq(reel_replayer_create(&(reel_replayer_desc){.no_gl = !desc.png_folder}, &desc.replayer, NULL),
                 REEL_OK);
    cr_assert_eq(reel_play(&(reel_play_desc){.path = trace.path, .replayer = desc.replayer}, NULL), REEL_END);
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    reel_error error;
    cr_assert_eq(reel_state_write_json(&desc, stream, &error), REEL_OK, "%s", error.message);
    fclose(stream);
    cJSON_Delete(state);
    state = json_parse(text, size);
    free(text);
    reel_replayer_destroy(desc.replayer);
    expect("errors", "[]");
}

static uint32_t link_program(const char *vertex_source, const char *captured) {
    uint32_t program = script_attach_shaders(&trace, vertex_source,
                                             "#version 300 es\n"
                                             "out lowp vec4 color; void main() { color = vec4(1); }")
                           .id;
    CALL(&trace, transformFeedbackVaryings, OBJECT(program), JSON(captured), INT(GL_SEPARATE_ATTRIBS));
    CALL(&trace, linkProgram, OBJECT(program));
    CALL(&trace, useProgram, OBJECT(program));
    return program;
}

Test(state, has_the_members_of_a_block_by_name_and_value) {
    link_program("#version 300 es\n"
                 "uniform Scene { uint count; bool is_lit; float weights[2]; mat2x3 columns;"
                 "                layout(row_major) mat2x3 rows; };"
                 "void main() { gl_Position = vec4(count); }",
                 "[]");
    float words[32];
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        words[i] = (float)i;
    }
    memset(words, 0xFF, sizeof *words);
    uint32_t buffer = CREATE(&trace, createBuffer);
    CALL(&trace, bindBufferRange, INT(GL_UNIFORM_BUFFER), INT(0), OBJECT(buffer), INT(256),
         INT(sizeof words));
    CALL(&trace, bufferData_size, INT(GL_UNIFORM_BUFFER), INT(512), INT(GL_STATIC_DRAW));
    CALL(&trace, bufferSubData, INT(GL_UNIFORM_BUFFER), INT(256),
         value_bytes(REEL_TYPE_FLOAT32, words, sizeof words));
    script_close(&trace);
    read_state((reel_state_desc){.only_bound = true});
    expect("uniform_buffers", "[{'index':0,'buffer':%u,'offset':256,'bytes':128}]", buffer);
    expect("buffers/0/id", "%u", buffer);
    expect("programs/0/uniforms", "[]");
    expect("programs/0/uniform_blocks/0/name", "'Scene'");
    expect("programs/0/uniform_blocks/0/members/0",
           "{'name':'count','type':'UNSIGNED_INT','size':1,'offset':0,'value':[4294967295]}");
    expect("programs/0/uniform_blocks/0/members/1/value", "[true]");
    expect("programs/0/uniform_blocks/0/members/2/value", "[4,8]");
    expect("programs/0/uniform_blocks/0/members/3/value", "[12,13,14,16,17,18]");
    expect("programs/0/uniform_blocks/0/members/4/value", "[20,24,28,21,25,29]");
}

Test(state, has_what_was_drawn_into_buffers_and_queries_only_with_a_driver) {
    link_program("#version 300 es\n"
                 "uniform Particle { vec4 place; };"
                 "void main() { gl_Position = place; }",
                 "[]");
    link_program(
        "#version 300 es\n"
        "out vec4 moved;"
        "void main() { moved = vec4(1, 2, 3, 4); gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 2.0; }",
        "[\"moved\"]");
    uint32_t buffer = CREATE(&trace, createBuffer);
    CALL(&trace, bindBufferBase, INT(GL_TRANSFORM_FEEDBACK_BUFFER), INT(0), OBJECT(buffer));
    CALL(&trace, bufferData_size, INT(GL_TRANSFORM_FEEDBACK_BUFFER), INT(64), INT(GL_STATIC_DRAW));
    uint32_t targets[] = {GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, GL_ANY_SAMPLES_PASSED};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        uint32_t query = CREATE(&trace, createQuery);
        CALL(&trace, beginQuery, INT(targets[i]), OBJECT(query));
    }
    CALL(&trace, beginTransformFeedback, INT(GL_POINTS));
    CALL(&trace, drawArrays, INT(GL_POINTS), INT(0), INT(3));
    CALL(&trace, pauseTransformFeedback);
    CALL(&trace, endQuery, INT(GL_ANY_SAMPLES_PASSED));
    CALL(&trace, bindBufferBase, INT(GL_UNIFORM_BUFFER), INT(0), OBJECT(buffer));
    CREATE(&trace, fenceSync, INT(GL_SYNC_GPU_COMMANDS_COMPLETE), INT(0));
    script_close(&trace);

    read_state((reel_state_desc){0});
    expect("programs/1/captured", "[{'name':'moved','type':'FLOAT_VEC4','size':1}]");
    expect("transform_feedbacks/0/paused", "true");
    expect("transform_feedbacks/0/vertices", "3");
    expect("transform_feedbacks/0/buffers/0/buffer", "%u", buffer);
    expect("syncs/0/signaled", "false");
    expect("queries/0/running", "true");
    expect("queries/0/result", "3");
    expect("queries/1/result", "null");
    expect("programs/0/uniform_blocks/0/members/0/value", "null");

    read_state((reel_state_desc){.png_folder = scratch_path(".")});
    expect("queries/1/result", "1");
    expect("programs/0/uniform_blocks/0/members/0/value", "[1,2,3,4]");
}

Test(state, has_layers_samplers_and_both_framebuffers) {
    uint32_t texture = CREATE(&trace, createTexture);
    CALL(&trace, bindTexture, INT(GL_TEXTURE_2D_ARRAY), OBJECT(texture));
    CALL(&trace, texStorage3D, INT(GL_TEXTURE_2D_ARRAY), INT(2), INT(GL_RGBA32UI), INT(2), INT(2), INT(3));
    uint32_t sampler = CREATE(&trace, createSampler);
    CALL(&trace, bindSampler, INT(0), OBJECT(sampler));
    CALL(&trace, samplerParameteri, OBJECT(sampler), INT(GL_TEXTURE_WRAP_R), INT(GL_CLAMP_TO_EDGE));
    uint32_t framebuffer = CREATE(&trace, createFramebuffer);
    CALL(&trace, bindFramebuffer, INT(GL_READ_FRAMEBUFFER), OBJECT(framebuffer));
    CALL(&trace, framebufferTextureLayer, INT(GL_READ_FRAMEBUFFER), INT(GL_COLOR_ATTACHMENT0 + 1),
         OBJECT(texture), INT(1), INT(2));
    CALL(&trace, vertexAttribI4i, INT(1), INT(-1), INT(2), INT(3), INT(4));
    script_add(&trace, RECORD_GIVING(BOOL(true), getExtension, STRING("OES_draw_buffers_indexed")));
    CALL(&trace, enableiOES, INT(GL_BLEND), INT(1));
    script_close(&trace);
    read_state((reel_state_desc){.png_folder = scratch_path(".")});
    expect("extensions", "['OES_draw_buffers_indexed']");
    expect("parameters/READ_FRAMEBUFFER_BINDING", "%u", framebuffer);
    expect("parameters/VERTEX_ARRAY_BINDING", "null");
    expect("draw_buffer_parameters/0/BLEND", "false");
    expect("draw_buffer_parameters/1/BLEND", "true");
    expect("attribute_values/1", "[-1,2,3,4]");
    expect("texture_units/0/texture_2d_array", "%u", texture);
    expect("texture_units/0/sampler", "%u", sampler);
    expect("samplers/0/wrap_r", "'CLAMP_TO_EDGE'");
    expect("framebuffers/0/attachments/0/point", "'COLOR_ATTACHMENT1'");
    expect("framebuffers/0/attachments/0/layer", "2");
    expect("textures/0/images/1/depth", "3");
    expect("textures/0/images/1/layers/2/picture", "'%s/texture-2-layer2-level1.png'", scratch_path("."));
    cr_expect_eq(access(scratch_path("texture-2-layer2-level1.png"), R_OK), 0);
}
