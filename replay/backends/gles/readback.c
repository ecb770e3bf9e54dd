/*
 * GL reads only from what it can draw to. So a shader copies the image into an RGBA8 renderbuffer, and a
 * renderbuffer, which no shader can sample, is first blitted into a texture.
 */
#include "gles/readback.h"

#include "gles/context.h"
#include "gles/own_program.h"

#include <stdio.h>
#include <string.h>

typedef enum encoding {
    AS_SAMPLED,
    AS_SRGB,
    AS_DEPTH, /* 24 bits, the highest in red. */
} encoding;

enum {
    DEPTH_ONE = 0xFFFFFF,
    LIGHTEST_GREY = 223,
    NO_FACE = -1,
};

static const char fragment_source[] =
    "precision highp float;\n"
    "precision highp int;\n"
    "#if FACE < 0\n"
    "uniform highp sampler2D image;\n"
    "vec4 fetch() { return texelFetch(image, ivec2(gl_FragCoord.xy), 0); }\n"
    "#else\n"
    "uniform highp samplerCube image;\n"
    "vec4 fetch() {\n"
    "    vec2 p = gl_FragCoord.xy / vec2(textureSize(image, 0)) * 2.0 - 1.0;\n"
    "    vec3 directions[6] = vec3[](vec3(1, -p.y, -p.x), vec3(-1, -p.y, p.x), vec3(p.x, 1, p.y),\n"
    "                                vec3(p.x, -1, -p.y), vec3(p.x, -p.y, 1), vec3(-p.x, -p.y, -1));\n"
    "    return textureLod(image, directions[FACE], 0.0);\n"
    "}\n"
    "#endif\n"
    "out vec4 color;\n"
    "void main() {\n"
    "    color = fetch();\n"
    "#if IS_SRGB\n"
    "    vec3 curve = 1.055 * pow(color.rgb, vec3(1.0 / 2.4)) - 0.055;\n"
    "    color.rgb = mix(curve, color.rgb * 12.92, lessThan(color.rgb, vec3(0.0031308)));\n"
    "#elif IS_DEPTH\n"
    "    int depth = int(round(clamp(color.r, 0.0, 1.0) * 16777215.0));\n"
    "    color = vec4(depth >> 16, (depth >> 8) & 255, depth & 255, 255) / 255.0;\n"
    "#endif\n"
    "}\n";

typedef struct source_image {
    GLuint texture;
    int face;
    GLint level;
    encoding shown;
} source_image;

/* Puts back the bindings that a copy changes. */
static void restore_bindings(webgl_context *context) {
    const gles_context *native = gles_of(context);
    native->gl.UseProgram(native->used_program);
    for (webgl_texture_kind kind = 0; kind < WEBGL_TEXTURE_KINDS; kind++) {
        native->gl.BindTexture(webgl_texture_targets[kind].target, native->bound_textures[0][kind]);
    }
    gles_sync(context, SLOT_BINDING, BINDING_VERTEX_ARRAY);
    gles_sync_framebuffers(context);
}

static GLuint link_copier(const gl_functions *gl, const source_image *source) {
    char defines[128];
    snprintf(defines, sizeof defines, "#define FACE %d\n#define IS_SRGB %d\n#define IS_DEPTH %d\n",
             source->face, source->shown == AS_SRGB, source->shown == AS_DEPTH);
    return own_program_link(gl, defines, fragment_source);
}

/* The one level is made the base, so that the texture is complete whatever its other levels hold. */
static void draw_level(const gl_functions *gl, const source_image *source) {
    static const GLenum names[] = {GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER};
    const GLint values[] = {source->level, GL_NEAREST, GL_NEAREST};
    GLint saved[COUNT_OF(names)];
    GLenum target = source->face == NO_FACE ? GL_TEXTURE_2D : GL_TEXTURE_CUBE_MAP;
    gl->BindTexture(target, source->texture);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        gl->GetTexParameteriv(target, names[i], &saved[i]);
        gl->TexParameteri(target, names[i], values[i]);
    }
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        gl->TexParameteri(target, names[i], saved[i]);
    }
}

static void copy_to_picture(const gl_functions *gl, const source_image *source, picture *image) {
    GLuint framebuffer;
    GLuint renderbuffer;
    GLuint vertex_array;
    GLuint program = link_copier(gl, source);
    gl->GenFramebuffers(1, &framebuffer);
    gl->GenRenderbuffers(1, &renderbuffer);
    gl->GenVertexArrays(1, &vertex_array);
    gl->BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, 0, GL_RGBA8, image->width, image->height);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    gl->BindVertexArray(vertex_array);
    gl->UseProgram(program);
    draw_level(gl, source);
    gl->ReadPixels(0, 0, image->width, image->height, GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
    gl->DeleteProgram(program);
    gl->DeleteVertexArrays(1, &vertex_array);
    gl->DeleteRenderbuffers(1, &renderbuffer);
    gl->DeleteFramebuffers(1, &framebuffer);
}

/* A blit between depth buffers needs equal formats. */
static GLenum depth_format_to_blit(const gl_functions *gl) {
    GLint depth_bits = 0;
    GLint stencil_bits = 0;
    gl->GetFramebufferAttachmentParameteriv(GL_READ_FRAMEBUFFER, GL_DEPTH_ATTACHMENT,
                                            GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE, &depth_bits);
    gl->GetFramebufferAttachmentParameteriv(GL_READ_FRAMEBUFFER, GL_DEPTH_ATTACHMENT,
                                            GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE, &stencil_bits);
    if (depth_bits > 24) {
        return stencil_bits ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F;
    }
    return stencil_bits ? GL_DEPTH24_STENCIL8 : depth_bits > 16 ? GL_DEPTH_COMPONENT24 : GL_DEPTH_COMPONENT16;
}

static void copy_renderbuffer(const gl_functions *gl, GLuint renderbuffer, source_image *source,
                              picture *image) {
    bool is_depth = source->shown == AS_DEPTH;
    GLenum point = is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
    GLuint framebuffers[2];
    gl->GenFramebuffers(COUNT_OF(framebuffers), framebuffers);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[0]);
    gl->FramebufferRenderbuffer(GL_READ_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer);
    GLenum format = is_depth                   ? depth_format_to_blit(gl)
                    : source->shown == AS_SRGB ? GL_SRGB8_ALPHA8
                                               : GL_RGBA8;
    gl->GenTextures(1, &source->texture);
    gl->BindTexture(GL_TEXTURE_2D, source->texture);
    gl->TexStorage2D(GL_TEXTURE_2D, 1, format, image->width, image->height);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[1]);
    gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, point, GL_TEXTURE_2D, source->texture, 0);
    gl->BlitFramebuffer(0, 0, image->width, image->height, 0, 0, image->width, image->height,
                        is_depth ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT, GL_NEAREST);
    gl->DeleteFramebuffers(COUNT_OF(framebuffers), framebuffers);
    copy_to_picture(gl, source, image);
    gl->DeleteTextures(1, &source->texture);
}

static uint32_t depth_of(const uint8_t *pixel) {
    return (uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2];
}

static void shade_depths(readback *result) {
    uint8_t *end = result->image.pixels + picture_size(&result->image);
    uint32_t nearest = DEPTH_ONE;
    uint32_t farthest = 0;
    for (const uint8_t *pixel = result->image.pixels; pixel < end; pixel += 4) {
        uint32_t depth = depth_of(pixel);
        nearest = depth < nearest ? depth : nearest;
        farthest = depth > farthest && depth < DEPTH_ONE ? depth : farthest;
    }
    farthest = farthest > nearest ? farthest : nearest;
    uint64_t span = farthest > nearest ? farthest - nearest : 1;
    for (uint8_t *pixel = result->image.pixels; pixel < end; pixel += 4) {
        uint64_t depth = depth_of(pixel);
        memset(pixel, depth == DEPTH_ONE ? UINT8_MAX : (int)((depth - nearest) * LIGHTEST_GREY / span), 3);
    }
    result->is_depth = true;
    result->nearest = (float)nearest / DEPTH_ONE;
    result->farthest = (float)farthest / DEPTH_ONE;
}

/* Compressed formats say so only in their names. */
static bool is_srgb(const webgl_format *format) {
    const char *name = reel_enum_name(format->format, REEL_GROUP_ENUM);
    return name && strstr(name, "SRGB");
}

/* GL samples a level of a cube map only when its six faces are alike. */
static bool can_be_sampled(const webgl_texture *texture, uint32_t level) {
    const webgl_image *first = &texture->images[0][level];
    for (uint32_t face = 1; face < texture->face_count; face++) {
        if (texture->images[face][level].format != first->format ||
            texture->images[face][level].width != first->width) {
            return false;
        }
    }
    return true;
}

/* Its format is NULL when there is nothing to show. */
static webgl_image image_to_show(const webgl_context *context, const webgl_object *object, uint32_t face,
                                 uint32_t level) {
    if (!object) {
        const webgl_drawing_buffer *canvas = &context->drawing_buffer;
        const webgl_format *depth = webgl_find_format(WEBGL_FOR_RENDERBUFFERS, GL_DEPTH_COMPONENT16, 0);
        return (webgl_image){canvas->depth ? depth : NULL, canvas->width, canvas->height, 1};
    }
    if (object->kind == REEL_KIND_RENDERBUFFER) {
        return ((const webgl_renderbuffer *)object)->image;
    }
    const webgl_texture *texture = (const webgl_texture *)object;
    return can_be_sampled(texture, level) ? texture->images[face][level] : (webgl_image){0};
}

reel_status readback_image(webgl_context *context, const webgl_object *object, uint32_t face, uint32_t level,
                           readback *result, reel_error *error) {
    *result = (readback){0};
    if (!context || !context->native) {
        return REEL_OK;
    }
    const gl_functions *gl = gl_of(context);
    webgl_image image = image_to_show(context, object, face, level);
    if (!image.format || image.format->channels == WEBGL_STENCIL || !image.width || !image.height) {
        return REEL_OK;
    }
    reel_status status = picture_create(&result->image, (int)image.width, (int)image.height, error);
    if (status != REEL_OK) {
        return status;
    }
    source_image source = {.face = NO_FACE, .shown = AS_DEPTH};
    if (webgl_format_is_color(image.format)) {
        source.shown = is_srgb(image.format) ? AS_SRGB : AS_SAMPLED;
    }
    api_settings own = gles_plain_settings(image.width, image.height);
    gles_use_own_settings(context, &own);
    gles_bind_texture(gles_of(context), 0, WEBGL_TEXTURE_2D, 0);
    if (object && object->kind == REEL_KIND_TEXTURE) {
        source.texture = object->native;
        source.face = ((const webgl_texture *)object)->target == GL_TEXTURE_CUBE_MAP ? (int)face : NO_FACE;
        source.level = (GLint)level;
        copy_to_picture(gl, &source, &result->image);
    } else {
        copy_renderbuffer(gl, object ? object->native : gles_of(context)->canvas_depth_stencil, &source,
                          &result->image);
    }
    gles_end_own_settings(context, &own);
    restore_bindings(context);
    GLenum refusal = gl->GetError();
    if (refusal != GL_NO_ERROR) {
        picture_free(&result->image);
        return reel_error_set(error, REEL_ERROR_UNSUPPORTED,
                              "the driver cannot read %s %u back (GL error 0x%04X)",
                              object ? api_object_kind_name(object->kind) : "the depth of context",
                              object ? object->id : context->id, refusal);
    }
    if (source.shown == AS_DEPTH) {
        shade_depths(result);
    }
    return REEL_OK;
}
