#include "rig.h"
#include "reader.h"

#include "gles/context.h"
#include "glsl/translate.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ATTRIBUTE_COUNT = 4,
    TEXTURE_UNITS = 16,
    TEXTURE_SIZE = 8,
    PLANES = 3, /* Two colour buffers and depth. */
    LEAST_TEXTURED_INSTRUCTIONS = 16,
    PROGRAM_POINT_SIZE = 0x8642,
    POINT_SPRITE = 0x8861,
    PROGRAM_INSTRUCTIONS = 0x88A0
};

static const char *const ATTRIBUTES[ATTRIBUTE_COUNT] = {"position", "a", "b", "c"};
static const float BACKGROUND[4] = {-77, -77, -77, -77};

static gles_driver driver;
static const gl_functions *const gl = &driver.gl;
static void *context;
static arb_loader loader;

typedef struct picture {
    float planes[PLANES][RIG_PIXELS][4];
} picture;

uint32_t rig_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((*state ^ *state >> 22) >> 32);
}

static float random_value(uint64_t *state, bool whole) {
    uint32_t bits = rig_random(state);
    return whole ? (float)(bits % 9) - 4 : (float)(bits >> 8) / (1 << 22) - 2;
}

static void attach(GLenum attachment, GLenum internal_format, GLenum format) {
    GLuint texture;
    gl->GenTextures(1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, internal_format, RIG_SIZE, RIG_SIZE, 0, format, GL_FLOAT, NULL);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
}

void rig_open(const char *gallium_driver) {
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("GALLIUM_DRIVER", gallium_driver, 1);
    reel_error error = {0};
    cr_assert(driver_open(&driver, &(reel_replayer_desc){.desktop_gl = true}, &error) == REEL_OK, "%s",
              error.message);
    context = driver_create_context(&driver, &error);
    cr_assert(context && arb_loader_init(&loader, &driver, &error) == REEL_OK, "%s", error.message);
    cr_assert(strstr(bytes_text(&driver.renderer), gallium_driver));

    GLuint names[TEXTURE_UNITS * 3];
    gl->GenFramebuffers(1, names);
    gl->BindFramebuffer(GL_FRAMEBUFFER, names[0]);
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA32F, GL_RGBA);
    attach(GL_COLOR_ATTACHMENT1, GL_RGBA32F, GL_RGBA);
    attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT);
    cr_assert_eq(gl->CheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
    gl->Viewport(0, 0, RIG_SIZE, RIG_SIZE);
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthFunc(GL_ALWAYS);

    gl->GenTextures(TEXTURE_UNITS * 3, names);
    for (int unit = 0; unit < TEXTURE_UNITS; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->BindTexture(GL_TEXTURE_2D, names[unit * 3]);
        gl->BindTexture(GL_TEXTURE_CUBE_MAP, names[unit * 3 + 1]);
        gl->BindTexture(GL_TEXTURE_3D, names[unit * 3 + 2]);
    }
    gl->GenBuffers(1, names);
    gl->BindBuffer(GL_ARRAY_BUFFER, names[0]);
}

void rig_close(void) {
    driver_destroy_context(&driver, context);
    driver_close(&driver);
}

static void fill_texture(GLenum target, uint64_t *seed, const rig_case *test) {
    bool whole = test->whole_numbers;
    GLint filter = whole ? GL_NEAREST : GL_LINEAR;
    int faces = target == GL_TEXTURE_CUBE_MAP ? 6 : 1;
    for (int face = 0; face < faces; face++) {
        float texels[TEXTURE_SIZE * TEXTURE_SIZE * 4];
        for (size_t i = 0; i < COUNT_OF(texels); i++) {
            texels[i] = whole ? random_value(seed, true) : random_value(seed, false) / 4 + 0.5f;
        }
        if (target == GL_TEXTURE_3D) {
            gl->TexImage3D(target, 0, GL_RGBA32F, TEXTURE_SIZE / 2, TEXTURE_SIZE / 2, 4, 0, GL_RGBA, GL_FLOAT,
                           texels);
            continue;
        }
        gl->TexImage2D(faces == 1 ? target : (GLenum)(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face), 0, GL_RGBA32F,
                       TEXTURE_SIZE, TEXTURE_SIZE, 0, GL_RGBA, GL_FLOAT, texels);
    }
    if (test->with_mipmaps) {
        gl->GenerateMipmap(target);
    }
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, test->with_mipmaps ? GL_LINEAR_MIPMAP_LINEAR : filter);
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
}

static void fill_vertices(const rig_case *test) {
    static float vertices[RIG_PIXELS][ATTRIBUTE_COUNT][4];
    uint64_t seed = 1;
    for (int i = 0; i < RIG_PIXELS; i++) {
        for (int j = 4; j < ATTRIBUTE_COUNT * 4; j++) {
            vertices[i][j / 4][j % 4] = random_value(&seed, test->whole_numbers);
        }
        int side = test->as_quad ? 2 : RIG_SIZE;
        int place[2] = {i % side, i / side};
        for (int axis = 0; axis < 2; axis++) {
            float centre = ((float)place[axis] * 2 + 1) / RIG_SIZE - 1;
            vertices[i][0][axis] = test->as_big_point ? 0
                                   : test->as_quad    ? (float)place[axis] * 2 - 1
                                                      : centre;
        }
        vertices[i][0][3] = 1;
    }
    gl->BufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices, GL_STATIC_DRAW);
    for (size_t i = 0; i < ATTRIBUTE_COUNT; i++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer. */
        gl->VertexAttribPointer(i, 4, GL_FLOAT, false, sizeof vertices[0],
                                (void *)(i * sizeof vertices[0][0]));
        gl->EnableVertexAttribArray(i);
    }
}

static void draw(const rig_case *test, bool has_two_colors, picture *out) {
    gl->DrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    gl->ClearBufferfv(GL_COLOR, 0, BACKGROUND);
    gl->ClearBufferfv(GL_COLOR, 1, BACKGROUND);
    gl->Clear(GL_DEPTH_BUFFER_BIT);
    gl->DrawBuffers(has_two_colors ? 2 : 1, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    (test->as_big_point ? gl->Enable : gl->Disable)(PROGRAM_POINT_SIZE);
    (test->as_big_point ? gl->Enable : gl->Disable)(POINT_SPRITE);
    gl->DrawArrays(test->as_quad ? GL_TRIANGLE_STRIP : GL_POINTS, 0,
                   test->as_big_point ? 1
                   : test->as_quad    ? 4
                                      : RIG_PIXELS);
    for (int plane = 0; plane < 2; plane++) {
        gl->ReadBuffer(GL_COLOR_ATTACHMENT0 + plane);
        gl->ReadPixels(0, 0, RIG_SIZE, RIG_SIZE, GL_RGBA, GL_FLOAT, out->planes[plane]);
    }
    float depths[RIG_PIXELS];
    gl->ReadPixels(0, 0, RIG_SIZE, RIG_SIZE, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    for (int i = 0; i < RIG_PIXELS; i++) {
        out->planes[2][i][0] = depths[i];
    }
    cr_assert_eq(gl->GetError(), GL_NO_ERROR);
}

/* A pair of shaders, with values for their uniforms. */
typedef struct scene {
    const rig_case *test;
    glsl_shader *shaders[2];
    glsl_program *program;
    glsl_scalar **values;
    bytes placements;
    arena memory;
} scene;

static void choose_uniform(scene *at, size_t index, int *unit) {
    const glsl_uniform *uniform = &at->program->uniforms[index];
    uint32_t count = glsl_type_scalars(uniform->type);
    glsl_scalar *values = at->values[index] = arena_array(&at->memory, count, sizeof *values);
    uint64_t seed = index + 2;
    for (uint32_t i = 0; i < count && uniform->is_active; i++) {
        if (glsl_type_is_sampler(uniform->type)) {
            /* Downwards, so that the compiler's own numbering would be wrong. */
            values[i].i = --*unit;
            cr_assert_geq(*unit, 0);
            gl->ActiveTexture(GL_TEXTURE0 + *unit);
            fill_texture(uniform->type.base == GLSL_SAMPLER_2D   ? GL_TEXTURE_2D
                         : uniform->type.base == GLSL_SAMPLER_3D ? GL_TEXTURE_3D
                                                                 : GL_TEXTURE_CUBE_MAP,
                         &seed, at->test);
            size_t length = strlen(uniform->name) - (uniform->type.array_size ? strlen("[0]") : 0);
            arb_placement placement = {arena_string(&at->memory, uniform->name, length), i, *unit};
            bytes_append(&at->placements, &placement, sizeof placement);
        } else if (uniform->type.base == GLSL_FLOAT) {
            values[i].f = random_value(&seed, at->test->whole_numbers);
        } else {
            values[i].i = (int32_t)(rig_random(&seed) % (uniform->type.base == GLSL_BOOL ? 2 : 4));
        }
    }
    if (at->test->uniforms && !glsl_type_is_sampler(uniform->type)) {
        at->test->uniforms(at->test->user, uniform, values);
    }
}

static void open_scene(scene *at, const rig_case *test) {
    *at = (scene){test};
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        const char *source = stage == REEL_VERTEX ? test->vertex : test->fragment;
        glsl_shader *shader = glsl_compile(
            source, strlen(source), &(glsl_options){stage, GLSL_ALL_EXTENSIONS, .webgl2 = test->is_300});
        cr_assert(shader->valid, "line %u: %s\n%s", shader->error->position.line, shader->error->message,
                  source);
        at->shaders[stage] = shader;
    }
    at->program = glsl_link(at->shaders[REEL_VERTEX], at->shaders[REEL_FRAGMENT], NULL);
    cr_assert(at->program->linked, "%s", at->program->log);
    for (uint32_t i = 0; i < ATTRIBUTE_COUNT; i++) {
        bytes_append(&at->placements, &(arb_placement){ATTRIBUTES[i], 0, i}, sizeof(arb_placement));
    }
    at->values = arena_array(&at->memory, at->program->uniform_count + 1, sizeof(glsl_scalar *));
    int unit = TEXTURE_UNITS;
    for (size_t i = 0; i < at->program->uniform_count; i++) {
        choose_uniform(at, i, &unit);
    }
    fill_vertices(test);
}

static void close_scene(scene *at) {
    glsl_program_free(at->program);
    glsl_shader_free(at->shaders[REEL_VERTEX]);
    glsl_shader_free(at->shaders[REEL_FRAGMENT]);
    bytes_free(&at->placements);
    arena_free(&at->memory);
}

static void set_glsl_uniform(GLuint program, const glsl_uniform *uniform, const glsl_scalar *values) {
    glsl_type type = uniform->type;
    uint32_t base = type.base == GLSL_FLOAT ? GL_FLOAT : type.base == GLSL_UINT ? GL_UNSIGNED_INT : GL_INT;
    reel_gpu_variable variable = {.base_type = base,
                                  .rows = type.rows,
                                  .columns = type.columns,
                                  .values = (const reel_gpu_scalar *)values};
    gles_send_uniform(gl, &variable, gl->GetUniformLocation(program, uniform->native_name), uniform->size);
}

static bool has_two_colors(const scene *at) {
    const glsl_shader *fragment = at->shaders[REEL_FRAGMENT];
    return (at->test->is_300 ? fragment->color_output_mask : fragment->frag_data_mask) > 1;
}

static void draw_glsl(const scene *at, picture *out) {
    /* Mesa's desktop contexts lack this extension. */
    bool needs_lod =
        glsl_native_extensions(at->shaders[REEL_FRAGMENT], GLSL_TARGET_100) & GLSL_EXT_SHADER_TEXTURE_LOD;
    glsl_translate_options options = {needs_lod || at->test->is_300 ? GLSL_TARGET_300_ES : GLSL_TARGET_100,
                                      .promote_to_highp = true};
    GLuint program = gl->CreateProgram();
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        bytes source = {0};
        cr_assert(glsl_translate(at->shaders[stage], &options, &source));
        GLuint shader = gl->CreateShader(stage == REEL_VERTEX ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        gl->ShaderSource(shader, 1, (const char *[]){bytes_text(&source)}, NULL);
        gl->CompileShader(shader);
        gl->AttachShader(program, shader);
        gl->DeleteShader(shader);
        bytes_free(&source);
    }
    char text[512];
    for (GLuint i = 0; i < ATTRIBUTE_COUNT; i++) {
        snprintf(text, sizeof text, GLSL_NATIVE_PREFIX "%s", ATTRIBUTES[i]);
        gl->BindAttribLocation(program, i, text);
    }
    GLint linked;
    gl->LinkProgram(program);
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    gl->GetProgramInfoLog(program, sizeof text, NULL, text);
    cr_assert(linked, "%s", text);
    gl->UseProgram(program);
    for (size_t i = 0; i < at->program->uniform_count; i++) {
        set_glsl_uniform(program, &at->program->uniforms[i], at->values[i]);
    }
    draw(at->test, has_two_colors(at), out);
    gl->UseProgram(0);
    gl->DeleteProgram(program);
}

static const glsl_scalar *values_for(const scene *at, const reel_arb_binding *binding) {
    const glsl_uniform *uniform = arb_find_uniform(at->program, binding);
    cr_assert(uniform, "no uniform is named %s", binding->name);
    return at->values[uniform - at->program->uniforms];
}

/*
 * To draw with a texture, Mesa 22.3 reads a word 288 bytes into the program's instructions, however few they
 * are. ASan's heap can end before that, so short programs are filled up with moves that nothing reads.
 */
static uint32_t append_padded(bytes *text, const reel_arb_shader *shader) {
    uint32_t count = shader->counts.of[REEL_ARB_INSTRUCTIONS];
    if (shader->counts.of[REEL_ARB_TEXTURE_INSTRUCTIONS] == 0 || count >= LEAST_TEXTURED_INSTRUCTIONS) {
        bytes_printf(text, "%s", shader->text);
        return count;
    }
    const char *end = strstr(shader->text, "\nEND");
    cr_assert(end, "%s", shader->text);
    bytes_printf(text, "%.*s\nTEMP padding;", (int)(end - shader->text), shader->text);
    for (; count < LEAST_TEXTURED_INSTRUCTIONS; count++) {
        bytes_printf(text, "\nMOV padding, 0;");
    }
    bytes_printf(text, "%s", end);
    return count;
}

static GLuint load_arb(const reel_arb_shader *shader) {
    bytes text = {0};
    uint32_t instruction_count = append_padded(&text, shader);
    reel_arb_shader padded = *shader;
    padded.text = bytes_text(&text);
    GLuint program;
    reel_error error = {0};
    cr_assert(arb_load(&loader, &padded, &program, &error) == REEL_OK, "%s\n%s", error.message, padded.text);
    GLint with_end;
    loader.GetProgramivARB(shader->stage == REEL_VERTEX ? 0x8620 : 0x8804, PROGRAM_INSTRUCTIONS, &with_end);
    cr_assert_eq((uint32_t)with_end - 1, instruction_count);
    bytes_free(&text);
    return program;
}

static void draw_arb(const scene *at, reel_arb_shader *const results[2], picture *out) {
    GLuint programs[2];
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        const reel_arb_shader *result = results[stage];
        programs[stage] = load_arb(result);
        arb_enable(&loader, result, programs[stage]);
        float(*locals)[4] = calloc(arb_local_count(result) + 1, sizeof *locals);
        for (size_t i = 0; i < result->binding_count; i++) {
            if (result->bindings[i].kind == REEL_ARB_UNIFORM) {
                arb_fill_locals(&result->bindings[i], values_for(at, &result->bindings[i]), locals);
            }
        }
        arb_set_locals(&loader, stage, (const float(*)[4])locals, arb_local_count(result));
        free(locals);
    }
    draw(at->test, has_two_colors(at), out);
    arb_disable(&loader, results[REEL_VERTEX]);
    arb_disable(&loader, results[REEL_FRAGMENT]);
    loader.DeleteProgramsARB(2, programs);
}

static void compare_pixel(const picture *glsl, const picture *arb, int pixel, float tolerance,
                          rig_result *result) {
    for (int i = 0; i < PLANES * 4; i++) {
        float expected = glsl->planes[i / 4][pixel][i % 4];
        float actual = arb->planes[i / 4][pixel][i % 4];
        if (isnan(expected) || expected == actual ||
            fabsf(expected - actual) <= tolerance * fmaxf(1, fabsf(expected))) {
            continue;
        }
        if (result->different_pixels++ == 0) {
            snprintf(result->first_difference, sizeof result->first_difference,
                     "pixel %d, plane %d, channel %d: GLSL %.9g, ARB %.9g", pixel, i / 4, i % 4, expected,
                     actual);
        }
        return;
    }
}

static void compare(const picture *glsl, const picture *arb, float tolerance, rig_result *result) {
    const float *first_drawn = NULL;
    for (int pixel = 0; pixel < RIG_PIXELS; pixel++) {
        const float *color = glsl->planes[0][pixel];
        compare_pixel(glsl, arb, pixel, tolerance, result);
        if (color[0] != BACKGROUND[0] && !isnan(color[0] + color[1] + color[2] + color[3])) {
            result->drawn_pixels++;
            first_drawn = first_drawn ? first_drawn : color;
            for (int i = 0; i < 4; i++) {
                result->varies |= color[i] != first_drawn[i];
            }
        }
    }
}

rig_result rig_compare(const rig_case *test) {
    scene at;
    open_scene(&at, test);
    arb_options options = test->options;
    options.placements = BYTES_ITEMS(&at.placements, arb_placement);
    options.placement_count = BYTES_COUNT(&at.placements, arb_placement);
    reel_arb_shader *results[2];
    cr_assert(arb_compile_program(at.shaders[REEL_VERTEX], at.shaders[REEL_FRAGMENT], &options, results));

    rig_result result = {.compiled = results[REEL_VERTEX]->compiled && results[REEL_FRAGMENT]->compiled};
    if (result.compiled) {
        static picture glsl;
        static picture arb;
        expect_list_matches_text(results[REEL_VERTEX]);
        expect_list_matches_text(results[REEL_FRAGMENT]);
        draw_glsl(&at, &glsl);
        draw_arb(&at, results, &arb);
        compare(&glsl, &arb, test->tolerance, &result);
    }
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        for (size_t i = 0; i < results[stage]->obstacle_count; i++) {
            result.features |= 1u << results[stage]->obstacles[i].feature;
        }
        arb_shader_free(results[stage]);
    }
    close_scene(&at);
    return result;
}

static void expect_match(rig_result result, const char *what, const char *source) {
    cr_expect(result.compiled, "%s is refused:\n%s", what, source);
    cr_expect_eq(result.different_pixels, 0, "%s differs in %d pixels; %s\n%s", what, result.different_pixels,
                 result.first_difference, source);
    cr_expect(result.varies && result.drawn_pixels >= RIG_PIXELS / 8, "%s draws too little to test:\n%s",
              what, source);
}

void rig_expect_match(const rig_case *test) {
    expect_match(rig_compare(test), "the program", test->fragment);
}

rig_result rig_compare_in(reel_stage stage, const char *body, rig_case test) {
    static const char vertex_300[] = "#version 300 es\n#define attribute in\n#define varying out\n";
    static const char fragment_300[] = "#version 300 es\n#define varying in\nout highp vec4 result;\n";
    const char *output = test.is_300 ? "result" : "gl_FragColor";
    bytes vertex = {0};
    bytes fragment = {0};
    bytes_printf(&vertex, "%sattribute vec4 position, a, b, c; ", test.is_300 ? vertex_300 : "");
    bytes_printf(&fragment, "%sprecision highp float; ", test.is_300 ? fragment_300 : "");
    if (stage == REEL_VERTEX) {
        bytes_printf(&vertex,
                     "varying vec4 color;\n%s\nvoid main() { gl_Position = position; color = run(); }", body);
        bytes_printf(&fragment, "varying vec4 color; void main() { %s = color; }", output);
    } else {
        bytes_puts(&vertex, "varying vec4 va, vb, vc;\n"
                            "void main() { gl_Position = position; va = a; vb = b; vc = c; }");
        bytes_printf(&fragment,
                     "precision highp int; varying vec4 va, vb, vc; vec4 a, b, c;\n%s\n"
                     "void main() { a = va; b = vb; c = vc; %s = run(); }",
                     body, output);
    }
    test.vertex = bytes_text(&vertex);
    test.fragment = bytes_text(&fragment);
    rig_result result = rig_compare(&test);
    bytes_free(&vertex);
    bytes_free(&fragment);
    return result;
}

void rig_expect_match_in(reel_stage stage, const char *body, rig_case test) {
    expect_match(rig_compare_in(stage, body, test),
                 stage == REEL_VERTEX ? "the vertex shader" : "the fragment shader", body);
}
