/* What a random page does with WebGL 2. Most steps take several calls, of which any may be forgotten. */
#include "random_page.h"

#define USUALLY(...) (below(random, 8) ? DO(__VA_ARGS__) : (void)0)

enum {
    STORE_SIZE = 512,
    LAYERS = 3,
    FIRST_UNIT = 3, /* The units before it are for the programs of WebGL 1. */
};

static const char vertex_source[] = "#version 300 es\n"
                                    "in vec2 corner; out vec2 place, moved; out vec4 shade;"
                                    "uniform Tint { vec4 tint; };"
                                    "void main() {"
                                    "  place = corner * 0.5 + 0.5; moved = corner.yx; shade = tint.gbra;"
                                    "  gl_Position = vec4(corner, corner.x * 0.25, 1.0);"
                                    "}";

#define FRAGMENT_SOURCE(outputs, statements)                                                                 \
    "#version 300 es\n"                                                                                      \
    "precision highp float; in vec2 place; in vec4 shade;"                                                   \
    "uniform highp sampler2DArray layers; uniform highp usampler2D counts; uniform sampler2D "               \
    "depths;" outputs "void main() {"                                                                        \
    "  vec4 sum = shade + texture(layers, vec3(place, floor(place.x * 3.0))) +"                              \
    "             vec4(texture(counts, place)) / 255.0 + texture(depths, place);" statements "}"

static const char integer_source[] =
    "#version 300 es\n"
    "in highp vec4 shade; out highp uvec4 count; void main() { count = uvec4(abs(fract(shade)) * 99.0); }";

static const char *const fragment_sources[POOL] = {
    FRAGMENT_SOURCE("out vec4 color;", "color = sum / 4.0;"),
    FRAGMENT_SOURCE("out vec4 colors[2];", "colors[0] = sum / 4.0; colors[1] = sum.abgr / 4.0;"),
    integer_source,
};

static uint32_t make_capturer(page *random, size_t kind) {
    static const char *const samplers[] = {"layers", "counts", "depths"};
    uint32_t program = script_attach_shaders(&random->trace, vertex_source, fragment_sources[kind]).id;
    DO(transformFeedbackVaryings, OBJECT(program), JSON(kind == 2 ? "[\"moved\"]" : "[\"moved\",\"shade\"]"),
       INT(kind == 1 ? GL_SEPARATE_ATTRIBS : GL_INTERLEAVED_ATTRIBS));
    DO(linkProgram, OBJECT(program));
    DO(useProgram, OBJECT(program));
    for (size_t i = 0; kind < 2 && i < COUNT_OF(samplers); i++) {
        uint32_t location = CREATE(&random->trace, getUniformLocation, OBJECT(program), STRING(samplers[i]));
        DO(uniform1i, OBJECT(location), INT(FIRST_UNIT + i));
    }
    return program;
}

static reel_value fill_randomly(page *random, float values[STORE_SIZE / 4], reel_type type, size_t size) {
    for (size_t i = 0; i < STORE_SIZE / 4; i++) {
        values[i] = (float)below(random, 1000) / 999;
    }
    return value_bytes(type, values, size);
}

#define RANDOM_DATA(type, size) fill_randomly(random, (float[STORE_SIZE / 4]){0}, REEL_TYPE_##type, size)

static uint32_t make_store(page *random) {
    uint32_t buffer = CREATE(&random->trace, createBuffer);
    DO(bindBuffer, INT(GL_COPY_WRITE_BUFFER), OBJECT(buffer));
    DO(bufferData, INT(GL_COPY_WRITE_BUFFER), RANDOM_DATA(FLOAT32, STORE_SIZE), INT(GL_DYNAMIC_COPY));
    DO(bindBuffer, INT(GL_COPY_WRITE_BUFFER), OBJECT(0));
    return buffer;
}

static uint32_t make_texture(page *random, uint32_t unit, uint32_t target) {
    uint32_t texture = CREATE(&random->trace, createTexture);
    DO(activeTexture, INT(GL_TEXTURE0 + unit));
    DO(bindTexture, INT(target), OBJECT(texture));
    DO(texParameteri, INT(target), INT(GL_TEXTURE_MIN_FILTER), INT(GL_NEAREST));
    DO(texParameteri, INT(target), INT(GL_TEXTURE_MAG_FILTER), INT(GL_NEAREST));
    return texture;
}

void random_webgl2_set_up(page *random) {
    script *trace = &random->trace;
    context_objects *own = random->own;
    script_add(trace, RECORD_GIVING(BOOL(true), getExtension, STRING("OES_draw_buffers_indexed")));
    own->layers = make_texture(random, FIRST_UNIT, GL_TEXTURE_2D_ARRAY);
    DO(texStorage3D, INT(GL_TEXTURE_2D_ARRAY), INT(2), INT(GL_RGBA8), INT(SIDE), INT(SIDE), INT(LAYERS));
    own->counts = make_texture(random, FIRST_UNIT + 1, GL_TEXTURE_2D);
    DO(texStorage2D, INT(GL_TEXTURE_2D), INT(1), INT(GL_RGBA8UI), INT(SIDE), INT(SIDE));
    own->depths = make_texture(random, FIRST_UNIT + 2, GL_TEXTURE_2D);
    DO(texStorage2D, INT(GL_TEXTURE_2D), INT(1), INT(GL_DEPTH24_STENCIL8), INT(SIDE), INT(SIDE));
    DO(activeTexture, INT(GL_TEXTURE0));
    own->samples = CREATE(trace, createRenderbuffer);
    DO(bindRenderbuffer, INT(GL_RENDERBUFFER), OBJECT(own->samples));
    DO(renderbufferStorageMultisample, INT(GL_RENDERBUFFER), INT(4), INT(GL_RGBA8), INT(SIDE), INT(SIDE));
    for (size_t i = 0; i < POOL; i++) {
        own->capturers[i] = make_capturer(random, i);
        own->stores[i] = make_store(random);
        own->feedbacks[i] = i ? CREATE(trace, createTransformFeedback) : 0;
        own->samplers[i] = i ? CREATE(trace, createSampler) : 0;
        own->queries[i] = CREATE(trace, createQuery);
        own->targets[i] = script_make_target(trace, own->textures[i]);
    }
    DO(bindBufferBase, INT(GL_UNIFORM_BUFFER), INT(0), OBJECT(own->stores[0]));
    DO(useProgram, OBJECT(own->capturers[0]));
}

static void draw(page *random) {
    DO(drawArrays, INT(GL_TRIANGLES), ONE_OF(0, 0, 3), INT(3));
}

/* Binds a framebuffer with one of the kinds of colour buffer. */
static void bind_target(page *random, uint32_t side) {
    const context_objects *own = random->own;
    reel_value point = INT(GL_COLOR_ATTACHMENT0);
    reel_record *choices[] = {
        RECORD(framebufferTextureLayer, INT(side), point, OBJECT(own->layers), ONE_OF(0, 0, 1),
               BELOW(LAYERS)),
        RECORD(framebufferTextureLayer, INT(side), point, OBJECT(own->layers), INT(0), BELOW(LAYERS)),
        RECORD(framebufferTexture2D, INT(side), point, INT(GL_TEXTURE_2D), OBJECT(own->counts), INT(0)),
        RECORD(framebufferTexture2D, INT(side), point, INT(GL_TEXTURE_2D), OBJECT(ANY(textures)), INT(0)),
        RECORD(framebufferRenderbuffer, INT(side), point, INT(GL_RENDERBUFFER), OBJECT(own->samples)),
        RECORD(framebufferTextureLayer, INT(side), INT(GL_COLOR_ATTACHMENT0 + 1),
               OBJECT(below(random, 2) ? own->layers : 0), INT(0), BELOW(LAYERS)),
        RECORD(framebufferTexture2D, INT(side), ONE_OF(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH_ATTACHMENT),
               INT(GL_TEXTURE_2D), OBJECT(below(random, 2) ? own->depths : 0), INT(0)),
        RECORD(bindFramebuffer, INT(side), OBJECT(0)),
    };
    USUALLY(bindFramebuffer, INT(side), OBJECT(ANY(targets)));
    script_add(&random->trace, choices[below(random, COUNT_OF(choices))]);
}

static void draw_to_target(page *random) {
    bind_target(random, GL_DRAW_FRAMEBUFFER);
    USUALLY(useProgram, OBJECT(below(random, 2) ? ANY(capturers) : random->own->programs[0].id));
    draw(random);
}

static void show(page *random) {
    USUALLY(bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(0));
    USUALLY(useProgram, OBJECT(random->own->capturers[0]));
    draw(random);
}

static void clear_or_invalidate(page *random) {
    uint32_t point = (uint32_t)ONE_OF(GL_COLOR_ATTACHMENT0, GL_DEPTH_STENCIL_ATTACHMENT, GL_COLOR).integer;
    reel_record *choices[] = {
        RECORD(clearBufferfv, INT(GL_COLOR), BELOW(2), RANDOM_DATA(FLOAT32, 16)),
        RECORD(clearBufferfv, ONE_OF(GL_COLOR, GL_DEPTH), INT(0), RANDOM_DATA(FLOAT32, 16)),
        RECORD(clearBufferuiv, INT(GL_COLOR), INT(0), UINTS(below(random, 256), 1, 2, 3)),
        RECORD(clearBufferfi, INT(GL_DEPTH_STENCIL), INT(0), FRACTION(), BELOW(3)),
        RECORD(invalidateFramebuffer, INT(GL_DRAW_FRAMEBUFFER), UINTS(point)),
        RECORD(invalidateSubFramebuffer, INT(GL_READ_FRAMEBUFFER), UINTS(point), INT(0), INT(0),
               ONE_OF(4, SIDE), INT(SIDE)),
    };
    bind_target(random, GL_DRAW_FRAMEBUFFER);
    script_add(&random->trace, choices[below(random, COUNT_OF(choices))]);
}

static void blit(page *random) {
    bind_target(random, GL_READ_FRAMEBUFFER);
    bind_target(random, GL_DRAW_FRAMEBUFFER);
    DO(blitFramebuffer, ONE_OF(0, 0, 0, 2), INT(0), ONE_OF(SIDE, SIDE, SIDE, 2 * SIDE), INT(SIDE),
       ONE_OF(0, 0, 0, 6), INT(0), ONE_OF(SIDE, SIDE, SIDE, 2), INT(SIDE),
       ONE_OF(GL_COLOR_BUFFER_BIT, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT, GL_STENCIL_BUFFER_BIT),
       INT(GL_NEAREST));
}

static void capture(page *random) {
    USUALLY(useProgram, OBJECT(ANY(capturers)));
    USUALLY(bindTransformFeedback, INT(GL_TRANSFORM_FEEDBACK), OBJECT(ANY(feedbacks)));
    USUALLY(bindBufferRange, INT(GL_TRANSFORM_FEEDBACK_BUFFER), INT(0), OBJECT(random->own->stores[1]),
            ONE_OF(0, 0, 8, 256), INT(160));
    USUALLY(bindBufferBase, INT(GL_TRANSFORM_FEEDBACK_BUFFER), INT(1),
            OBJECT(below(random, 2) ? random->own->stores[2] : 0));
    USUALLY(enable, INT(GL_RASTERIZER_DISCARD));
    USUALLY(beginTransformFeedback, INT(GL_TRIANGLES));
    draw(random);
    if (below(random, 4) == 0) {
        DO(pauseTransformFeedback);
    } else {
        USUALLY(endTransformFeedback);
        USUALLY(bindBufferBase, INT(GL_TRANSFORM_FEEDBACK_BUFFER), INT(0), OBJECT(0));
        USUALLY(bindBufferBase, INT(GL_TRANSFORM_FEEDBACK_BUFFER), INT(1), OBJECT(0));
    }
    DO(disable, INT(GL_RASTERIZER_DISCARD));
}

static void go_on_capturing(page *random) {
    USUALLY(bindTransformFeedback, INT(GL_TRANSFORM_FEEDBACK), OBJECT(ANY(feedbacks)));
    USUALLY(useProgram, OBJECT(ANY(capturers)));
    USUALLY(resumeTransformFeedback);
    draw(random);
    USUALLY(endTransformFeedback);
}

static void move_pixels(page *random) {
    bool reads = below(random, 2);
    reel_value target = INT(reads ? GL_PIXEL_PACK_BUFFER : GL_PIXEL_UNPACK_BUFFER);
    USUALLY(bindBuffer, target, OBJECT(ANY(stores)));
    if (reads) {
        bind_target(random, GL_READ_FRAMEBUFFER);
        DO(readPixels_buffer, ONE_OF(0, 6), INT(0), INT(4), ONE_OF(1, 4), INT(GL_RGBA), INT(GL_UNSIGNED_BYTE),
           ONE_OF(0, 16, 256));
    } else {
        DO(texSubImage2D_buffer, INT(GL_TEXTURE_2D), INT(0), INT(0), INT(0), ONE_OF(4, SIDE), INT(SIDE),
           INT(GL_RGBA), INT(GL_UNSIGNED_BYTE), ONE_OF(0, 256));
    }
    USUALLY(bindBuffer, target, OBJECT(0));
}

static void change_buffer(page *random) {
    reel_value target = INT(GL_COPY_WRITE_BUFFER);
    reel_record *choices[] = {
        RECORD(bufferSubData, target, ONE_OF(0, 8, 256), RANDOM_DATA(FLOAT32, 16)),
        RECORD(bufferData, target, RANDOM_DATA(FLOAT32, STORE_SIZE), INT(GL_STREAM_READ)),
        RECORD(copyBufferSubData, ONE_OF(GL_UNIFORM_BUFFER, GL_ARRAY_BUFFER), target, ONE_OF(0, 16),
               ONE_OF(0, 256), ONE_OF(8, 16)),
        RECORD(getBufferSubData, target, INT(0), RANDOM_DATA(UINT8, STORE_SIZE)),
        RECORD(getBufferSubData, target, INT(0), RANDOM_DATA(UINT8, STORE_SIZE)),
    };
    USUALLY(bindBuffer, target, OBJECT(ANY(stores)));
    script_add(&random->trace, choices[below(random, COUNT_OF(choices))]);
    USUALLY(bindBuffer, target, OBJECT(0));
}

static void change_texture(page *random) {
    reel_value array = INT(GL_TEXTURE_2D_ARRAY);
    reel_record *choices[] = {
        RECORD(texSubImage3D, array, ONE_OF(0, 0, 1), ONE_OF(0, 0, 4), INT(0), BELOW(LAYERS), ONE_OF(4, SIDE),
               ONE_OF(4, SIDE), ONE_OF(1, 2), INT(GL_RGBA), INT(GL_UNSIGNED_BYTE),
               RANDOM_DATA(UINT8, STORE_SIZE)),
        RECORD(copyTexSubImage3D, array, INT(0), INT(0), INT(0), BELOW(LAYERS), ONE_OF(0, 2), INT(0),
               INT(SIDE), INT(SIDE)),
        RECORD(generateMipmap, array),
        RECORD(texParameteri, array, ONE_OF(GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MAX_LEVEL), BELOW(2)),
    };
    USUALLY(activeTexture, INT(GL_TEXTURE0 + FIRST_UNIT));
    script_add(&random->trace, choices[below(random, COUNT_OF(choices))]);
    USUALLY(activeTexture, INT(GL_TEXTURE0 + FIRST_UNIT + 2));
    if (below(random, 4) == 0) {
        DO(texSubImage2D, INT(GL_TEXTURE_2D), INT(0), INT(0), INT(0), ONE_OF(4, SIDE), INT(SIDE),
           INT(GL_DEPTH_STENCIL), INT(GL_UNSIGNED_INT_24_8), RANDOM_DATA(UINT32, STORE_SIZE));
    }
    USUALLY(activeTexture, INT(GL_TEXTURE0));
}

static void change_state(page *random) {
    reel_record *choices[] = {
        RECORD(bindBufferRange, INT(GL_UNIFORM_BUFFER), BELOW(2), OBJECT(ANY(stores)), ONE_OF(0, 256),
               INT(16)),
        RECORD(bindBufferBase, INT(GL_UNIFORM_BUFFER), BELOW(2), OBJECT(random->own->stores[0])),
        RECORD(uniformBlockBinding, OBJECT(ANY(capturers)), INT(0), ONE_OF(0, 0, 1)),
        RECORD(bindBuffer, INT(GL_ARRAY_BUFFER), OBJECT(ANY(stores))),
        RECORD(bindSampler, ONE_OF(0, FIRST_UNIT), OBJECT(ANY(samplers))),
        RECORD(samplerParameteri, OBJECT(random->own->samplers[1]), INT(GL_TEXTURE_MIN_FILTER),
               ONE_OF(GL_LINEAR, GL_NEAREST)),
        RECORD(texParameteri, INT(GL_TEXTURE_2D), ONE_OF(GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MAX_LEVEL),
               ONE_OF(0, 0, 1)),
        RECORD(texStorage2D, INT(GL_TEXTURE_2D), INT(2), INT(GL_RGBA8), INT(SIDE), INT(SIDE)),
        RECORD(drawBuffers,
               UINTS(GL_COLOR_ATTACHMENT0, below(random, 2) ? GL_COLOR_ATTACHMENT0 + 1 : GL_NONE)),
        RECORD(readBuffer, ONE_OF(GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT0 + 1)),
        RECORD(pixelStorei, ONE_OF(GL_PACK_ROW_LENGTH, GL_UNPACK_ROW_LENGTH), ONE_OF(0, SIDE)),
        RECORD(enableiOES, INT(GL_BLEND), BELOW(2)),
        RECORD(disableiOES, INT(GL_BLEND), BELOW(2)),
        RECORD(blendFunciOES, BELOW(2), ONE_OF(GL_ONE, GL_CONSTANT_COLOR), ONE_OF(GL_ZERO, GL_SRC_COLOR)),
        RECORD(colorMaskiOES, BELOW(2), MOSTLY(), BOOL(true), BOOL(true), MOSTLY()),
    };
    script_add(&random->trace, choices[below(random, COUNT_OF(choices))]);
}

static void measure(page *random) {
    bool is_occlusion = below(random, 3);
    reel_value target = INT(is_occlusion ? GL_ANY_SAMPLES_PASSED : GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    USUALLY(beginQuery, target, OBJECT(random->own->queries[is_occlusion ? below(random, 2) : 2]));
    (is_occlusion ? show : capture)(random);
    USUALLY(endQuery, target);
    USUALLY(deleteSync, OBJECT(random->own->fence));
    random->own->fence = CREATE(&random->trace, fenceSync, INT(GL_SYNC_GPU_COMMANDS_COMPLETE), INT(0));
}

static void ask(page *random) {
    reel_value query = OBJECT(ANY(queries));
    reel_record *choices[] = {
        RECORD(getParameter, ONE_OF(GL_TRANSFORM_FEEDBACK_ACTIVE, GL_TRANSFORM_FEEDBACK_PAUSED,
                                    GL_UNIFORM_BUFFER_BINDING, GL_READ_BUFFER, GL_COLOR_WRITEMASK, GL_BLEND)),
        RECORD(getIndexedParameter,
               ONE_OF(GL_UNIFORM_BUFFER_START, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, GL_BLEND_SRC_RGB),
               BELOW(2)),
        RECORD(getTexParameter, INT(GL_TEXTURE_2D), INT(GL_TEXTURE_IMMUTABLE_LEVELS)),
        RECORD(getQuery, INT(GL_ANY_SAMPLES_PASSED), INT(GL_CURRENT_QUERY)),
        RECORD_GIVING(BOOL(false), isProgram, OBJECT(ANY(capturers))),
        RECORD_GIVING(ONE_OF(GL_SIGNALED, GL_UNSIGNALED), getSyncParameter, OBJECT(random->own->fence),
                      INT(GL_SYNC_STATUS)),
    };
    script_add(&random->trace, choices[below(random, COUNT_OF(choices))]);
    script_add(&random->trace,
               RECORD_GIVING(MOSTLY(), getQueryParameter, query, INT(GL_QUERY_RESULT_AVAILABLE)));
    DO(getQueryParameter, query, INT(GL_QUERY_RESULT));
}

static void replace(page *random) {
    context_objects *own = random->own;
    uint32_t place = 1 + below(random, POOL - 1);
    switch (below(random, 6)) {
    case 0:
        DO(deleteBuffer, OBJECT(own->stores[place]));
        own->stores[place] = make_store(random);
        break;
    case 1:
        DO(deleteTransformFeedback, OBJECT(own->feedbacks[place]));
        own->feedbacks[place] = CREATE(&random->trace, createTransformFeedback);
        break;
    case 2:
        DO(deleteSampler, OBJECT(own->samplers[place]));
        own->samplers[place] = CREATE(&random->trace, createSampler);
        break;
    case 3:
        DO(deleteQuery, OBJECT(own->queries[place]));
        own->queries[place] = CREATE(&random->trace, createQuery);
        break;
    case 4:
        DO(deleteProgram, OBJECT(own->capturers[place]));
        own->capturers[place] = below(random, 4) ? make_capturer(random, place) : own->capturers[place];
        break;
    default:
        DO(linkProgram, OBJECT(own->capturers[2]));
    }
}

void random_webgl2_step(page *random) {
    static void (*const steps[])(page *) = {
        draw_to_target, draw_to_target,  show,        show,          clear_or_invalidate, blit,
        capture,        go_on_capturing, move_pixels, change_buffer, change_texture,      change_state,
        change_state,   measure,         ask,         replace,
    };
    steps[below(random, COUNT_OF(steps))](random);
}
