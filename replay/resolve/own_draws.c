/* Copies a texture to a target by an ordinary draw, so that a back end needs nothing more for it. */
#include "resolve/context.h"

#include "webgl/programs/programs.h"

#include <stdlib.h>
#include <sys/param.h>

/* The same shaders serve both versions of the language. */
static const char start_100[] = "#define ATTRIBUTE attribute\n"
                                "#define TO_FRAGMENTS varying\n"
                                "#define FROM_VERTICES varying\n"
                                "#define DECLARE_OUTPUT\n"
                                "#define OUTPUT gl_FragColor\n";
static const char start_300[] = "#version 300 es\n"
                                "#define ATTRIBUTE in\n"
                                "#define TO_FRAGMENTS out\n"
                                "#define FROM_VERTICES in\n"
                                "#define DECLARE_OUTPUT out vec4 OUTPUT;\n"
                                "#define texture2D texture\n"
                                "#define textureCube texture\n";

static const char vertex_source[] =
    "ATTRIBUTE vec2 corner; TO_FRAGMENTS vec2 place;\n"
    "void main() { place = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }";

/* `encoding` is a texel_encoding. */
static const char fragment_source[] =
    "precision highp float;\n"
    "precision highp int;\n"
    "FROM_VERTICES vec2 place;\n"
    "DECLARE_OUTPUT\n"
    "uniform highp SAMPLER image;\n"
    "uniform float encoding, layer;\n"
    "uniform mat3 face;\n"
    "void main() {\n"
    "    vec4 color = vec4(FETCH);\n"
    "    vec3 curve = 1.055 * pow(max(color.rgb, 0.0031308), vec3(1.0 / 2.4)) - 0.055;\n"
    "    vec3 srgb = mix(color.rgb * 12.92, curve, step(0.0031308, color.rgb));\n"
    "    float depth = clamp(color.r, 0.0, 1.0) * 16777215.0;\n"
    "    depth = depth < 8388608.0 ? floor(depth + 0.5) : depth;\n"
    "    vec3 depth_bytes = mod(floor(depth / vec3(65536, 256, 1)), 256.0) / 255.0;\n"
    "    OUTPUT = encoding == 0.0 ? color\n"
    "           : encoding == 1.0 ? vec4(srgb, color.a)\n"
    "           : encoding == 2.0 ? vec4(depth_bytes, 1)\n"
    "           : encoding == 3.0 ? color / 255.0\n"
    "                             : vec4(color.rgb / 255.0, 1);\n"
    "#if __VERSION__ == 300\n"
    "    if (encoding >= 5.0) {\n"
    "        uvec4 word = uvec4(WORDS(FETCH)[int(encoding) - 5]);\n"
    "        OUTPUT = vec4(word >> uvec4(0, 8, 16, 24) & 255u) / 255.0;\n"
    "    }\n"
    "#endif\n"
    "}";

static const struct {
    const char *sampler;
    const char *fetch;
} fetches[WEBGL_TEXTURE_KINDS] = {
    [WEBGL_TEXTURE_2D] = {"sampler2D", "texture2D(image, place)"},
    [WEBGL_TEXTURE_CUBE] = {"samplerCube", "textureCube(image, face * vec3(place * 2.0 - 1.0, 1))"},
    [WEBGL_TEXTURE_3D] = {"sampler3D", "texture(image, vec3(place, layer))"},
    [WEBGL_TEXTURE_ARRAY] = {"sampler2DArray", "texture(image, vec3(place, layer))"},
};

/* For each face of a cube: where its s and t run, and where it looks. */
static const float face_axes[WEBGL_CUBE_FACES][9] = {
    {0, 0, -1, 0, -1, 0, 1, 0, 0}, {0, 0, 1, 0, -1, 0, -1, 0, 0}, {1, 0, 0, 0, 0, 1, 0, 1, 0},
    {1, 0, 0, 0, 0, -1, 0, -1, 0}, {1, 0, 0, 0, -1, 0, 0, 0, 1},  {-1, 0, 0, 0, -1, 0, 0, 0, -1},
};

static webgl_sampler_type sampler_for(const reel_gpu_surface *part) {
    webgl_sampler_type sampler = {0};
    while (webgl_texture_targets[sampler.texture_kind].target != part->image->target) {
        sampler.texture_kind++;
    }
    if (part->format->component == GL_INT || part->format->component == GL_UNSIGNED_INT) {
        sampler.sample_kind = part->format->component == GL_INT ? WEBGL_SAMPLE_INT : WEBGL_SAMPLE_UINT;
    }
    return sampler;
}

/* NULL when out of memory. */
static webgl_compilation *compile(reel_stage stage, webgl_sampler_type sampler, bool gives_words) {
    static const char *const prefixes[] = {"", "i", "u"}; /* By webgl_sample_kind. */
    bool is_float = sampler.sample_kind == WEBGL_SAMPLE_FLOAT;
    bool is_300 = webgl_kind_has_layers(sampler.texture_kind) || !is_float || gives_words;
    bytes source = {0};
    bytes_printf(&source, "%s#define WORDS %s\n", is_300 ? start_300 : start_100,
                 is_float ? "floatBitsToUint" : "uvec4");
    bytes_printf(&source, "#define SAMPLER %s%s\n#define FETCH %s\n%s", prefixes[sampler.sample_kind],
                 fetches[sampler.texture_kind].sampler, fetches[sampler.texture_kind].fetch,
                 stage == REEL_VERTEX ? vertex_source : fragment_source);
    glsl_options options = {stage, .webgl2 = is_300};
    webgl_compilation *compilation = source.failed ? NULL : malloc(sizeof *compilation);
    if (compilation) {
        *compilation = (webgl_compilation){glsl_compile(source.data, source.size, &options), .uses = 1};
    }
    bytes_free(&source);
    return compilation;
}

/* NULL after stopping the replay. */
static webgl_executable *own_program(resolved_context *self, webgl_sampler_type sampler, bool gives_words) {
    bool is_float = sampler.sample_kind == WEBGL_SAMPLE_FLOAT;
    size_t kind = is_float && gives_words ? OWN_FLOAT_BITS : (size_t)sampler.sample_kind;
    webgl_executable **executable = &self->own_programs[sampler.texture_kind][kind];
    if (!*executable) {
        webgl_shader vertex = {.compilation = compile(REEL_VERTEX, sampler, gives_words)};
        webgl_shader fragment = {.compilation = compile(REEL_FRAGMENT, sampler, gives_words)};
        webgl_program program = {.shaders = {&vertex, &fragment}};
        *executable = executable_link(self->context, &program);
        compilation_release(vertex.compilation);
        compilation_release(fragment.compilation);
        bytes_free(&program.log);
        require_memory(self->context, *executable != NULL);
    }
    return has_stopped(self->context) ? NULL : *executable;
}

static void set_uniform(webgl_context *context, webgl_executable *executable, const char *name,
                        const float *values) {
    for (webgl_uniform *uniform = executable->uniforms;
         uniform < executable->uniforms + executable->glsl->uniform_count; uniform++) {
        if (strcmp(uniform->glsl->name, name) == 0) {
            memcpy(uniform->values, values, uniform->components * sizeof *values);
            resolved(context)->owner->table.set_uniform(
                context, &(webgl_location){.executable = executable, .uniform = uniform}, 1);
        }
    }
}

/* A running occlusion query cannot pause. It starts again: before this draw if it has seen a sample. */
static void draw_unobserved(resolved_context *self) {
    const webgl_backend *table = &self->owner->table;
    webgl_query *query = self->context->occlusion_query;
    uint64_t has_passed = 0;
    if (query) {
        table->end_query(self->context, query);
        table->read_query(self->context, query, true, &has_passed);
    }
    if (has_passed) {
        table->begin_query(self->context, query);
    }
    self->backend->draw(&self->gpu, &self->draw);
    if (query && !has_passed) {
        table->begin_query(self->context, query);
    }
}

void resolve_draw_texture(resolved_context *self, const reel_gpu_surface *from, uint32_t filter,
                          texel_encoding encoding, reel_gpu_target *to, const reel_gpu_state *state) {
    static const float corners[] = {-1, -1, 3, -1, -1, 3};
    webgl_executable *executable = own_program(self, sampler_for(from), encoding >= AS_WORD_OF_RED);
    if (!executable) {
        return;
    }
    set_uniform(self->context, executable, "encoding", &(float){(float)encoding});
    float layer = (float)from->layer;
    layer = from->image->target == GL_TEXTURE_3D ? (layer + 0.5F) / (float)from->depth : layer;
    set_uniform(self->context, executable, "layer", &layer);
    set_uniform(self->context, executable, "face", face_axes[from->face]);
    reel_gpu_buffer buffer = {{REEL_GPU_BUFFER}, sizeof corners, GL_STATIC_DRAW};
    reel_gpu_vertex_input input = {{REEL_GPU_VERTEX_INPUT},
                                   .changed_mask = 1,
                                   .enabled_mask = 1,
                                   .attributes = {{&buffer, 2, GL_FLOAT, 2 * sizeof *corners}}};
    reel_gpu_sampling sampling = {
        filter, filter, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE, GL_NONE, GL_LEQUAL, -1000,
        1000,   1};
    reel_gpu_texture texture = {0,
                                executable->samplers[0]->glsl->gl_type,
                                from->image->target,
                                from->image,
                                from->format,
                                &sampling,
                                from->level,
                                from->level};
    from->image->base_level = from->level;
    from->image->max_level = MAX(from->image->max_level, from->level);
    self->draw = (reel_gpu_draw){GL_TRIANGLES,
                                 .count = 3,
                                 .instances = 1,
                                 .target = to,
                                 .state = state,
                                 .input = &input,
                                 .constants = self->constants,
                                 .textures = &texture,
                                 .texture_count = 1};
    self->backend->define_buffer(&self->gpu, &buffer, corners);
    if (!has_stopped(self->context) && resolve_program(self, executable, 0)) {
        draw_unobserved(self);
    }
    resolve_forget(self, &input.object);
    resolve_forget(self, &buffer.object);
}

void resolve_copy_by_drawing(resolved_context *self, const reel_gpu_surface *from, uint32_t filter,
                             texel_encoding encoding, reel_gpu_target *to) {
    reel_gpu_state plain = resolve_plain_state(self, to->width, to->height);
    resolve_draw_texture(self, from, filter, encoding, to, &plain);
}

/* It is drawn, as nothing can be blitted into samples. */
void resolve_paint(webgl_context *context, const reel_image *picture) {
    resolved_context *self = resolved(context);
    const reel_gpu_target *drawn = resolve_target(self, context->draw_framebuffer);
    if (!drawn || !resolve_require_limit(self, GL_MAX_TEXTURE_SIZE, MAX(picture->width, picture->height))) {
        return;
    }
    bool is_srgb = webgl_format_is_srgb(webgl_color_image(context, 0).format);
    const webgl_format *format =
        webgl_find_format(WEBGL_FOR_TEXTURES, is_srgb ? GL_SRGB_ALPHA_EXT : GL_RGBA, GL_UNSIGNED_BYTE);
    format = is_srgb && webgl_is_2(context) ? webgl_find_format(WEBGL_FOR_SIZED_IMAGES, GL_SRGB8_ALPHA8, 0)
                                            : format;
    reel_gpu_image image = {{REEL_GPU_IMAGE}, GL_TEXTURE_2D};
    reel_gpu_surface part =
        resolve_surface(self, &image, &(webgl_image){format, picture->width, picture->height, 1});
    size_t row_size = (size_t)picture->width * 4;
    reel_gpu_pixels pixels = {reel_image_pixels(picture), webgl_is_2(context) ? GL_RGBA : format->format,
                              GL_UNSIGNED_BYTE, row_size, row_size * picture->height};
    reel_gpu_target target;
    self->backend->define_surface(&self->gpu, &part, &pixels);
    if (resolve_lone_target(self, &target, &drawn->colors[0]) && !has_stopped(context)) {
        bool fits = picture->width == target.width && picture->height == target.height;
        resolve_copy_by_drawing(self, &part, fits ? GL_NEAREST : GL_LINEAR, AS_SAMPLED, &target);
    }
    resolve_forget(self, &target.object);
    resolve_forget(self, &image.object);
}
