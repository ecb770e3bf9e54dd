/* A faithful trace has each kind of answer. With any one of them altered, it no longer passes. */
#include "base/error.h"
#include "support/records.h"

#include <glreel/check.h>

#include <criterion/criterion.h>

enum {
    PROGRAM = 2,
    VERTEX,
    FRAGMENT,
    BUFFER,
    TEXTURE,
    FRAMEBUFFER,
    RENDERBUFFER,
    VERTEX_ARRAY,
    QUERY,
    LOCATION,
    MAX_ALTERATIONS = 6,
};

/* The compiler may keep or drop `idle`, `unread` and the last two of `weights`. */
static const char vertex_source[] =
    "attribute vec4 corner, unread; uniform float weights[4]; varying float shade;"
    "void main() { shade = weights[1]; gl_Position = corner; }";
static const char fragment_source[] = "precision mediump float; uniform vec4 tint, idle; varying float shade;"
                                      "void main() { vec4 lost = idle; gl_FragColor = tint * shade; }";

static const char context_info[] = "{\"extensions\":[\"OES_texture_float\",\"WEBGL_color_buffer_float\","
                                   "\"OES_vertex_array_object\",\"EXT_disjoint_timer_query\","
                                   "\"WEBGL_debug_shaders\",\"WEBGL_compressed_texture_astc\"]}";

#define VARIABLE(name, size, type) JSON("{\"name\":\"" name "\",\"size\":" #size ",\"type\":" #type "}")
#define TINT VARIABLE("tint", 1, 35666)

typedef enum counted_as {
    NOTHING,
    COMPARED,
    CHOICE,
    SKIPPED,
} counted_as;

typedef struct step {
    const reel_record *record;
    counted_as kind;
    size_t wrong_count;
    reel_value wrong[MAX_ALTERATIONS];
} step;

#define DO(...)                                                                                              \
    { RECORD(__VA_ARGS__) }
#define MAKE(id, ...)                                                                                        \
    { RECORD_GIVING(OBJECT(id), __VA_ARGS__) }
#define WRONG(...)                                                                                           \
    sizeof((reel_value[]){__VA_ARGS__}) / sizeof(reel_value), {                                              \
        __VA_ARGS__                                                                                          \
    }
#define TRUTH(truth, ...)                                                                                    \
    { RECORD_GIVING(BOOL(truth), __VA_ARGS__), COMPARED, WRONG(BOOL(!(truth))) }
#define ENABLE(name)                                                                                         \
    { RECORD_GIVING(BOOL(true), getExtension, STRING(name)), CHOICE, WRONG(BOOL(false)) }
#define OPEN(...)                                                                                            \
    { RECORD_GIVING(STRING("anything"), __VA_ARGS__), SKIPPED }

static counted_as kind_of(const reel_check_counts *before, const reel_check_counts *after) {
    uint64_t compared = after->compared[REEL_SUBJECT_RESULT] + after->compared[REEL_SUBJECT_ERROR] -
                        before->compared[REEL_SUBJECT_RESULT] - before->compared[REEL_SUBJECT_ERROR];
    if (after->choices > before->choices) {
        return CHOICE;
    }
    return compared ? COMPARED : after->skipped > before->skipped ? SKIPPED : NOTHING;
}

/* Plays the steps up to `last`, which gets this result. Gives how many differences that last one caused. */
static uint64_t play(const step *steps, size_t last, reel_value result, counted_as *kind) {
    reel_replayer *replayer;
    reel_checker *checker;
    cr_assert_eq(reel_replayer_create(&(reel_replayer_desc){.no_gl = true}, &replayer, NULL), REEL_OK);
    cr_assert_eq(reel_checker_create(&(reel_checker_desc){.replayer = replayer}, &checker, NULL), REEL_OK);
    const reel_check_counts *counts = reel_checker_counts(checker);
    reel_check_counts before = {0};
    for (size_t i = 0; i <= last; i++) {
        reel_record record = *steps[i].record;
        record.result = i == last ? result : record.result;
        record.context = 1;
        before = *counts;
        cr_assert_eq(reel_checker_execute(checker, &record, NULL), REEL_OK);
    }
    *kind = kind_of(&before, counts);
    uint64_t differing = counts->differing[REEL_SUBJECT_RESULT] + counts->differing[REEL_SUBJECT_ERROR];
    reel_checker_destroy(checker);
    reel_replayer_destroy(replayer);
    return differing;
}

static void assert_covers_every_answer(const step *steps, size_t count, bool of_webgl2) {
    for (const reel_function *function = api_functions; function < api_functions + api_function_count;
         function++) {
        bool is_covered =
            function->result.kind == REEL_KIND_VOID || !(function->flags & REEL_FLAG_WEBGL2) == of_webgl2;
        for (size_t i = 0; i < count; i++) {
            is_covered |= steps[i].record->function == function;
        }
        cr_expect(is_covered, "no step calls %s", function->name);
    }
}

static void assert_steps(const step *steps, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *name = steps[i].record->function->name;
        counted_as kind;
        cr_assert_eq(play(steps, i, steps[i].record->result, &kind), 0, "step %zu, %s, differs", i, name);
        cr_expect_eq(kind, steps[i].kind, "step %zu, %s, counts as %d", i, name, kind);
        for (size_t k = 0; k < steps[i].wrong_count; k++) {
            cr_expect_eq(play(steps, i, steps[i].wrong[k], &kind), 1, "step %zu, %s, passes with answer %zu",
                         i, name, k);
        }
    }
}

Test(answers, each_kind_is_compared_or_tested_as_a_choice_or_counted_as_skipped) {
    const reel_value program = OBJECT(PROGRAM);
    const step steps[] = {
        DO(createContext, OBJECT(1), INT(1), INT(1), JSON(context_info)),
        OPEN(getContextAttributes),
        OPEN(getSupportedExtensions),
        TRUTH(false, isContextLost),
        MAKE(PROGRAM, createProgram),
        MAKE(VERTEX, createShader, INT(GL_VERTEX_SHADER)),
        MAKE(FRAGMENT, createShader, INT(GL_FRAGMENT_SHADER)),
        MAKE(BUFFER, createBuffer),
        MAKE(TEXTURE, createTexture),
        MAKE(FRAMEBUFFER, createFramebuffer),
        MAKE(RENDERBUFFER, createRenderbuffer),
        DO(shaderSource, OBJECT(VERTEX), STRING(vertex_source)),
        DO(shaderSource, OBJECT(FRAGMENT), STRING(fragment_source)),
        DO(compileShader, OBJECT(VERTEX)),
        DO(compileShader, OBJECT(FRAGMENT)),
        DO(attachShader, program, OBJECT(VERTEX)),
        DO(attachShader, program, OBJECT(FRAGMENT)),
        DO(linkProgram, program),
        TRUTH(true, getShaderParameter, OBJECT(VERTEX), INT(GL_COMPILE_STATUS)),
        TRUTH(true, getProgramParameter, program, INT(GL_LINK_STATUS)),
        TRUTH(true, isProgram, program),
        TRUTH(true, isShader, OBJECT(VERTEX)),
        OPEN(getShaderInfoLog, OBJECT(VERTEX)),
        OPEN(getProgramInfoLog, program),
        OPEN(getShaderPrecisionFormat, INT(GL_VERTEX_SHADER), INT(GL_HIGH_FLOAT)),
        {RECORD_GIVING(STRING(vertex_source), getShaderSource, OBJECT(VERTEX)), COMPARED, WRONG(STRING(""))},
        {RECORD_GIVING(ARRAY(REEL_TYPE_OBJECTS, uint32_t, FRAGMENT, VERTEX), getAttachedShaders, program),
         COMPARED, WRONG(ARRAY(REEL_TYPE_OBJECTS, uint32_t, FRAGMENT, FRAGMENT))},

        {RECORD_GIVING(VARIABLE("weights[0]", 2, 5126), getActiveUniform, program, INT(0)), CHOICE,
         WRONG(NONE, VARIABLE("weights[0]", 1, 5126), VARIABLE("weights[0]", 5, 5126),
               VARIABLE("weights[0]", 2, 5124), VARIABLE("other", 1, 5126))},
        {RECORD_GIVING(NUMBER(2), getProgramParameter, program, INT(GL_ACTIVE_UNIFORMS)), CHOICE,
         WRONG(NUMBER(0), NUMBER(1), NUMBER(2.5), NUMBER(4))},
        {RECORD_GIVING(NUMBER(2), getProgramParameter, program, INT(GL_ACTIVE_UNIFORMS)), CHOICE,
         WRONG(NUMBER(3))},
        {RECORD_GIVING(TINT, getActiveUniform, program, INT(1)), CHOICE,
         WRONG(NONE, VARIABLE("weights[0]", 2, 5126), VARIABLE("idle", 1, 35666))},
        {RECORD_GIVING(NONE, getActiveUniform, program, INT(2)), COMPARED, WRONG(VARIABLE("idle", 1, 35666))},
        {RECORD_GIVING(INT(GL_INVALID_VALUE), getError), COMPARED, WRONG(INT(GL_NO_ERROR))},
        {RECORD_GIVING(OBJECT(LOCATION), getUniformLocation, program, STRING("tint")), CHOICE,
         WRONG(OBJECT(0))},
        {RECORD_GIVING(OBJECT(0), getUniformLocation, program, STRING("idle")), CHOICE, WRONG(OBJECT(99))},
        {RECORD_GIVING(OBJECT(0), getUniformLocation, program, STRING("weights[2]")), CHOICE,
         WRONG(OBJECT(99))},
        {RECORD_GIVING(OBJECT(0), getUniformLocation, program, STRING("other")), COMPARED, WRONG(OBJECT(99))},
        {RECORD_GIVING(FLOATS(0, 0, 0, 0), getUniform, program, OBJECT(LOCATION)), COMPARED,
         WRONG(FLOATS(1, 0, 0, 0))},
        {RECORD_GIVING(INT(3), getAttribLocation, program, STRING("corner")), CHOICE,
         WRONG(INT(-1), INT(16))},
        {RECORD_GIVING(INT(3), getAttribLocation, program, STRING("corner")), CHOICE, WRONG(INT(2))},
        {RECORD_GIVING(INT(-1), getAttribLocation, program, STRING("unread")), CHOICE,
         WRONG(INT(-2), INT(16))},
        {RECORD_GIVING(NUMBER(1), getProgramParameter, program, INT(GL_ACTIVE_ATTRIBUTES)), CHOICE,
         WRONG(NUMBER(0), NUMBER(3))},
        {RECORD_GIVING(VARIABLE("corner", 1, 35666), getActiveAttrib, program, INT(0)), CHOICE,
         WRONG(NONE, VARIABLE("unread", 1, 35666))},

        {RECORD_GIVING(NUMBER(GL_LESS), getParameter, INT(GL_DEPTH_FUNC)), COMPARED, WRONG(NUMBER(GL_EQUAL))},
        {RECORD_GIVING(NUMBER(4096), getParameter, INT(GL_MAX_TEXTURE_SIZE)), CHOICE,
         WRONG(NUMBER(32), NONE)},
        {RECORD_GIVING(NUMBER(24), getParameter, INT(GL_DEPTH_BITS)), CHOICE, WRONG(NUMBER(0), NUMBER(64))},
        {RECORD_GIVING(NUMBER(4), getParameter, INT(GL_SAMPLES)), CHOICE, WRONG(NUMBER(0))},
        {RECORD_GIVING(NUMBER(255), getParameter, INT(GL_STENCIL_WRITEMASK)), CHOICE,
         WRONG(NUMBER(127), NUMBER(767))},
        {RECORD_GIVING(NUMBER(INT32_MAX), getParameter, INT(GL_STENCIL_BACK_VALUE_MASK)), CHOICE,
         WRONG(NUMBER(0))},
        DO(stencilFunc, INT(GL_LESS), INT(300), INT(15)),
        {RECORD_GIVING(NUMBER(15), getParameter, INT(GL_STENCIL_VALUE_MASK)), COMPARED, WRONG(NUMBER(255))},
        {RECORD_GIVING(NUMBER(255), getParameter, INT(GL_STENCIL_REF)), CHOICE, WRONG(NUMBER(44))},
        OPEN(getParameter, INT(GL_VERSION)),
        TRUTH(false, isEnabled, INT(GL_BLEND)),
        {RECORD_GIVING(NUMBER(4), getVertexAttrib, INT(0), INT(GL_VERTEX_ATTRIB_ARRAY_SIZE)), COMPARED,
         WRONG(NUMBER(3))},
        {RECORD_GIVING(INT(0), getVertexAttribOffset, INT(0), INT(GL_VERTEX_ATTRIB_ARRAY_POINTER)), COMPARED,
         WRONG(INT(4))},

        {RECORD_GIVING(NUMBER(0), getBufferParameter, INT(GL_ARRAY_BUFFER), INT(GL_BUFFER_SIZE)), CHOICE,
         WRONG(NUMBER(1))},
        DO(enable, INT(GL_RGBA)),
        {RECORD_GIVING(INT(GL_INVALID_OPERATION), getError), CHOICE,
         WRONG(INT(GL_NO_ERROR), INT(GL_INVALID_VALUE))},
        DO(bindBuffer, INT(GL_ARRAY_BUFFER), OBJECT(BUFFER)),
        DO(bindTexture, INT(GL_TEXTURE_2D), OBJECT(TEXTURE)),
        DO(bindRenderbuffer, INT(GL_RENDERBUFFER), OBJECT(RENDERBUFFER)),
        DO(bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(FRAMEBUFFER)),
        TRUTH(true, isBuffer, OBJECT(BUFFER)),
        TRUTH(true, isTexture, OBJECT(TEXTURE)),
        TRUTH(true, isRenderbuffer, OBJECT(RENDERBUFFER)),
        TRUTH(true, isFramebuffer, OBJECT(FRAMEBUFFER)),
        {RECORD_GIVING(NUMBER(GL_REPEAT), getTexParameter, INT(GL_TEXTURE_2D), INT(GL_TEXTURE_WRAP_S)),
         COMPARED, WRONG(NONE)},
        DO(texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(GL_RGBA), INT(1), INT(1), INT(0), INT(GL_RGBA),
           INT(GL_UNSIGNED_BYTE), NONE),
        DO(framebufferTexture2D, INT(GL_FRAMEBUFFER), INT(GL_COLOR_ATTACHMENT0), INT(GL_TEXTURE_2D),
           OBJECT(TEXTURE), INT(0)),
        {RECORD_GIVING(INT(GL_FRAMEBUFFER_COMPLETE), checkFramebufferStatus, INT(GL_FRAMEBUFFER)), COMPARED,
         WRONG(INT(GL_FRAMEBUFFER_UNSUPPORTED))},
        {RECORD_GIVING(OBJECT(TEXTURE), getFramebufferAttachmentParameter, INT(GL_FRAMEBUFFER),
                       INT(GL_COLOR_ATTACHMENT0), INT(GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME)),
         COMPARED, WRONG(OBJECT(BUFFER))},
        ENABLE("OES_texture_float"),
        DO(texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(GL_RGBA), INT(1), INT(1), INT(0), INT(GL_RGBA),
           INT(GL_FLOAT), NONE),
        {RECORD_GIVING(INT(GL_FRAMEBUFFER_UNSUPPORTED), checkFramebufferStatus, INT(GL_FRAMEBUFFER)), CHOICE,
         WRONG(INT(GL_FRAMEBUFFER_INCOMPLETE_DIMENSIONS))},
        DO(texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(GL_RGBA), INT(1), INT(1), INT(0), INT(GL_RGBA),
           INT(GL_UNSIGNED_BYTE), NONE),
        DO(renderbufferStorage, INT(GL_RENDERBUFFER), INT(GL_STENCIL_INDEX8), INT(1), INT(1)),
        DO(framebufferRenderbuffer, INT(GL_FRAMEBUFFER), INT(GL_STENCIL_ATTACHMENT), INT(GL_RENDERBUFFER),
           OBJECT(RENDERBUFFER)),
        {RECORD_GIVING(INT(GL_FRAMEBUFFER_UNSUPPORTED), checkFramebufferStatus, INT(GL_FRAMEBUFFER)), CHOICE,
         WRONG(INT(GL_FRAMEBUFFER_INCOMPLETE_DIMENSIONS))},
        {RECORD_GIVING(NUMBER(8), getRenderbufferParameter, INT(GL_RENDERBUFFER),
                       INT(GL_RENDERBUFFER_STENCIL_SIZE)),
         CHOICE, WRONG(NUMBER(4))},

        ENABLE("OES_vertex_array_object"),
        MAKE(VERTEX_ARRAY, createVertexArrayOES),
        TRUTH(false, isVertexArrayOES, OBJECT(VERTEX_ARRAY)),
        {RECORD_GIVING(BOOL(false), getExtension, STRING("WEBGL_no_such_thing")), COMPARED,
         WRONG(BOOL(true))},
        ENABLE("EXT_disjoint_timer_query"),
        MAKE(QUERY, createQueryEXT),
        DO(queryCounterEXT, OBJECT(QUERY), INT(GL_TIMESTAMP_EXT)),
        TRUTH(true, isQueryEXT, OBJECT(QUERY)),
        {RECORD_GIVING(NONE, getQueryEXT, INT(GL_TIME_ELAPSED_EXT), INT(GL_CURRENT_QUERY_EXT)), COMPARED,
         WRONG(OBJECT(QUERY))},
        OPEN(getQueryObjectEXT, OBJECT(QUERY), INT(GL_QUERY_RESULT_EXT)),
        ENABLE("WEBGL_debug_shaders"),
        OPEN(getTranslatedShaderSource, OBJECT(VERTEX)),
        ENABLE("WEBGL_compressed_texture_astc"),
        OPEN(getSupportedProfiles),
    };
    assert_covers_every_answer(steps, COUNT_OF(steps), false);
    assert_steps(steps, COUNT_OF(steps));
}

static const char vertex_source_300[] = "#version 300 es\n"
                                        "uniform First { float a; mat3 b; }; uniform Second { vec2 c[2]; };"
                                        "out vec2 moved; void main() { moved = c[1] + a + b[0].xy; }";
static const char fragment_source_300[] =
    "#version 300 es\n layout(location = 2) out lowp vec4 colors[2]; void main() { colors[1] = vec4(1); }";

#define IS(value, kind, ...) RECORD_GIVING(value, __VA_ARGS__), kind

Test(answers, so_is_each_kind_of_webgl2) {
    enum {
        SYNC = LOCATION + 1,
        SAMPLER,
        FEEDBACK
    };
    const reel_value program = OBJECT(PROGRAM);
    const reel_value sync = OBJECT(SYNC);
    const reel_value query = OBJECT(QUERY);
    const step steps[] = {
        DO(createContext, OBJECT(1), INT(1), INT(1), JSON("{\"version\":2}")),
        MAKE(PROGRAM, createProgram),
        MAKE(VERTEX, createShader, INT(GL_VERTEX_SHADER)),
        MAKE(FRAGMENT, createShader, INT(GL_FRAGMENT_SHADER)),
        DO(shaderSource, OBJECT(VERTEX), STRING(vertex_source_300)),
        DO(shaderSource, OBJECT(FRAGMENT), STRING(fragment_source_300)),
        DO(compileShader, OBJECT(VERTEX)),
        DO(compileShader, OBJECT(FRAGMENT)),
        DO(attachShader, program, OBJECT(VERTEX)),
        DO(attachShader, program, OBJECT(FRAGMENT)),
        DO(transformFeedbackVaryings, program, JSON("[\"moved\"]"), INT(GL_SEPARATE_ATTRIBS)),
        DO(linkProgram, program),
        {IS(INT(3), COMPARED, getFragDataLocation, program, STRING("colors[1]")), WRONG(INT(2), INT(-1))},
        {IS(VARIABLE("moved", 1, 35664), COMPARED, getTransformFeedbackVarying, program, INT(0)),
         WRONG(VARIABLE("moved", 2, 35664))},

        /* The order of blocks and of uniforms is free, until an answer has fixed it. */
        {IS(INT(1), CHOICE, getUniformBlockIndex, program, STRING("First")),
         WRONG(INT(2), INT(GL_INVALID_INDEX))},
        {IS(STRING("Second"), CHOICE, getActiveUniformBlockName, program, INT(0)), WRONG(STRING("First"))},
        {IS(NUMBER(64), COMPARED, getActiveUniformBlockParameter, program, INT(1),
            INT(GL_UNIFORM_BLOCK_DATA_SIZE)),
         WRONG(NUMBER(32))},
        {IS(JSON("[2,4294967295]"), CHOICE, getUniformIndices, program, JSON("[\"a\",\"other\"]")),
         WRONG(JSON("[3,4294967295]"), JSON("[2,0]"), JSON("[4294967295,4294967295]"), JSON("[2]"))},
        {IS(UINTS(0, 2), CHOICE, getActiveUniformBlockParameter, program, INT(1),
            INT(GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES)),
         WRONG(UINTS(1, 0), UINTS(2, 2), UINTS(2, 3), UINTS(2))},
        {IS(JSON("[16]"), CHOICE, getActiveUniforms, program, UINTS(0), INT(GL_UNIFORM_OFFSET)),
         WRONG(JSON("[4]"), NONE)},
        {IS(JSON("[0,1]"), CHOICE, getUniformIndices, program, JSON("[\"b\",\"c\"]")),
         WRONG(JSON("[2,1]"), JSON("[0,0]"))},
        {IS(JSON("[16,0,0]"), COMPARED, getActiveUniforms, program, UINTS(0, 1, 2), INT(GL_UNIFORM_OFFSET)),
         WRONG(JSON("[0,0,16]"))},
        {IS(JSON("[1,0]"), COMPARED, getActiveUniforms, program, UINTS(0, 1), INT(GL_UNIFORM_BLOCK_INDEX)),
         WRONG(JSON("[0,1]"))},
        {IS(OBJECT(0), COMPARED, getUniformLocation, program, STRING("a")), WRONG(OBJECT(99))},

        /* When a result or a fence is ready is free too, but it stays ready, and its value is computed. */
        MAKE(QUERY, createQuery),
        DO(beginQuery, INT(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN), query),
        {IS(query, COMPARED, getQuery, INT(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN), INT(GL_CURRENT_QUERY)),
         WRONG(NONE)},
        DO(endQuery, INT(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN)),
        TRUTH(true, isQuery, query),
        {IS(BOOL(false), CHOICE, getQueryParameter, query, INT(GL_QUERY_RESULT_AVAILABLE))},
        {IS(BOOL(true), CHOICE, getQueryParameter, query, INT(GL_QUERY_RESULT_AVAILABLE))},
        {IS(BOOL(true), CHOICE, getQueryParameter, query, INT(GL_QUERY_RESULT_AVAILABLE)),
         WRONG(BOOL(false))},
        {IS(NUMBER(0), COMPARED, getQueryParameter, query, INT(GL_QUERY_RESULT)), WRONG(NUMBER(1))},
        MAKE(SYNC, fenceSync, INT(GL_SYNC_GPU_COMMANDS_COMPLETE), INT(0)),
        TRUTH(true, isSync, sync),
        {IS(INT(GL_TIMEOUT_EXPIRED), CHOICE, clientWaitSync, sync, INT(0), INT(0)),
         WRONG(INT(GL_WAIT_FAILED))},
        {IS(INT(GL_CONDITION_SATISFIED), CHOICE, clientWaitSync, sync, INT(0), INT(0))},
        {IS(NUMBER(GL_SIGNALED), CHOICE, getSyncParameter, sync, INT(GL_SYNC_STATUS)),
         WRONG(NUMBER(GL_UNSIGNALED))},

        MAKE(BUFFER, createBuffer),
        DO(bindBufferRange, INT(GL_UNIFORM_BUFFER), INT(3), OBJECT(BUFFER), INT(256), INT(8)),
        {IS(NUMBER(256), COMPARED, getIndexedParameter, INT(GL_UNIFORM_BUFFER_START), INT(3)),
         WRONG(NUMBER(0))},
        MAKE(VERTEX_ARRAY, createVertexArray),
        TRUTH(false, isVertexArray, OBJECT(VERTEX_ARRAY)),
        MAKE(FEEDBACK, createTransformFeedback),
        TRUTH(false, isTransformFeedback, OBJECT(FEEDBACK)),
        MAKE(SAMPLER, createSampler),
        TRUTH(true, isSampler, OBJECT(SAMPLER)),
        {IS(NUMBER(GL_REPEAT), COMPARED, getSamplerParameter, OBJECT(SAMPLER), INT(GL_TEXTURE_WRAP_R)),
         WRONG(NONE)},
        {IS(INTS(4), CHOICE, getInternalformatParameter, INT(GL_RENDERBUFFER), INT(GL_RGBA8),
            INT(GL_SAMPLES)),
         WRONG(INTS(2, 4))},
    };
    assert_covers_every_answer(steps, COUNT_OF(steps), true);
    assert_steps(steps, COUNT_OF(steps));
}
