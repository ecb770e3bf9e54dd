/* Stretches a picture over the bound colour target. It is drawn, as nothing can be blitted into samples. */
#include "gles/context.h"
#include "gles/own_program.h"

static const char fragment_source[] = "precision highp float;\n"
                                      "uniform highp sampler2D picture;\n"
                                      "in vec2 place;\n"
                                      "out vec4 color;\n"
                                      "void main() { color = texture(picture, place); }\n";

static void create_painter(const gl_functions *gl, gles_painter *painter) {
    painter->program = own_program_link(gl, "", fragment_source);
    gl->GenTextures(1, &painter->texture);
    gl->GenVertexArrays(1, &painter->vertex_array);
}

static void upload(gles_context *native, const reel_image *image, const webgl_image *target) {
    const gl_functions *gl = &native->gl;
    bool fits = image->width == target->width && image->height == target->height;
    gles_bind_texture(native, 0, WEBGL_TEXTURE_2D, native->painter.texture);
    gles_set_unpack_alignment(native, 4);
    gl->TexImage2D(GL_TEXTURE_2D, 0, webgl_format_is_srgb(target->format) ? GL_SRGB8_ALPHA8 : GL_RGBA8,
                   (GLsizei)image->width, (GLsizei)image->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                   reel_image_pixels(image));
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, fits ? GL_NEAREST : GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, fits ? GL_NEAREST : GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

/* A running occlusion query cannot pause. It starts again: before this draw if it has seen a sample. */
static void draw_unobserved(webgl_context *context) {
    webgl_query *query = context->occlusion_query;
    uint64_t has_passed = 0;
    if (query) {
        gles_end_query(context, query);
        gles_read_query(context, query, true, &has_passed);
    }
    if (has_passed) {
        gles_begin_query(context, query);
    }
    gl_of(context)->DrawArrays(GL_TRIANGLES, 0, 3);
    if (query && !has_passed) {
        gles_begin_query(context, query);
    }
}

void gles_paint(webgl_context *context, const reel_image *image) {
    gles_context *native = gles_of(context);
    const gl_functions *gl = &native->gl;
    uint32_t side = image->width > image->height ? image->width : image->height;
    if (!gles_require_limit(context, side, driver_of(context)->limits.texture_size, "MAX_TEXTURE_SIZE")) {
        return;
    }
    if (!native->painter.program) {
        create_painter(gl, &native->painter);
    }
    webgl_image target = webgl_color_image(context, 0);
    upload(native, image, &target);
    api_settings own = gles_plain_settings(target.width, target.height);
    own.color_mask[3] = !gles_is_widened(target.format);
    gles_use_own_settings(context, &own);
    gl->BindVertexArray(native->painter.vertex_array);
    gl->DrawBuffers(1, (GLenum[]){GL_COLOR_ATTACHMENT0});
    native->used_program = native->painter.program;
    gl->UseProgram(native->painter.program);
    draw_unobserved(context);
    gles_end_own_settings(context, &own);
    gles_sync(context, SLOT_BINDING, BINDING_VERTEX_ARRAY);
    /* A framebuffer takes its draw buffers with its attachments. */
    if (context->draw_framebuffer) {
        gles_attach(context, context->draw_framebuffer);
    } else {
        gles_sync(context, SLOT_DRAW_BUFFERS, 0);
    }
    gles_check_errors(context, WEBGL_CORE);
}
