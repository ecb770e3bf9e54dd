/* What a draw goes to: its VisualState, and the framebuffer in its DrawCall. */
#include "export/writer.h"

/* The face that is attached, or 0. */
static uint32_t cube_face(const webgl_attachment *attachment) {
    uint32_t target = attachment->texture_target;
    return target - GL_TEXTURE_CUBE_MAP_POSITIVE_X < WEBGL_CUBE_FACES ? target : 0;
}

static void write_shown_attachment(spector_writer *writer, const char *name, const char *url,
                                   const webgl_attachment *attachment) {
    json_writer *json = &writer->json;
    json_begin_object(json, NULL);
    json_string(json, "attachmentName", name);
    writer_picture(writer, "src", url);
    json_string(json, "textureCubeMapFace", reel_enum_name(cube_face(attachment), REEL_GROUP_ENUM));
    json_integer(json, "textureLayer", attachment->layer);
    json_end_object(json);
}

void writer_visual_state(spector_writer *writer, bool starts_frame) {
    json_writer *json = &writer->json;
    const webgl_framebuffer *framebuffer = writer->context->draw_framebuffer;
    uint32_t status = webgl_framebuffer_status(writer->context, writer->context->draw_framebuffer);
    json_begin_object(json, "VisualState");
    json_begin_array(json, "Attachments");
    if (!framebuffer) {
        write_shown_attachment(writer, "Canvas COLOR_ATTACHMENT", writer_canvas_url(writer, starts_frame),
                               &(webgl_attachment){0});
    }
    for (int i = 0; framebuffer && status == GL_FRAMEBUFFER_COMPLETE && i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        const webgl_attachment *attachment = &framebuffer->attachments[i];
        if (attachment->object) {
            char name[48];
            snprintf(name, sizeof name, "COLOR_ATTACHMENT%d%s", i,
                     writer_has_extension(writer, API_WEBGL_draw_buffers) ? "_WEBGL" : "");
            write_shown_attachment(writer, name, writer_attachment_url(writer, i), attachment);
        }
    }
    json_end_array(json);
    writer_object(writer, "FrameBuffer", framebuffer);
    if (framebuffer) {
        writer_constant(writer, "FrameBufferStatus", status, REEL_GROUP_ENUM);
    }
    json_end_object(json);
}

static void write_channels(spector_writer *writer, const webgl_format *format) {
    static const char *const keys[] = {"redSize",   "greenSize", "blueSize",
                                       "alphaSize", "depthSize", "stencilSize"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        json_integer(&writer->json, keys[i], webgl_channel_bits(format, 1u << i));
    }
    writer_constant(writer, "componentType", format ? format->component : GL_NONE, REEL_GROUP_BUFFER);
}

static void write_attachment(spector_writer *writer, const char *key, const webgl_attachment *attachment) {
    json_writer *json = &writer->json;
    if (!attachment->object) {
        return;
    }
    bool is_texture = attachment->object->kind == REEL_KIND_TEXTURE;
    bool is_webgl2 = webgl_is_2(writer->context);
    json_begin_object(json, key);
    json_string(json, "type", is_texture ? "TEXTURE" : "RENDERBUFFER");
    writer_object(writer, is_texture ? "texture" : "buffer", attachment->object);
    if (is_texture) {
        json_integer(json, "textureLevel", attachment->level);
        writer_constant(writer, "textureCubeMapFace", cube_face(attachment), REEL_GROUP_BUFFER);
    } else {
        json_integer(json, "msaaSamples", webgl_attachment_samples(attachment));
    }
    writer_image(writer, attachment->object);
    const webgl_format *format = webgl_attachment_image(attachment)->format;
    if (is_webgl2 || writer_has_extension(writer, API_EXT_sRGB)) {
        json_string(json, "encoding", format && webgl_format_is_srgb(format) ? "SRGB" : "LINEAR");
    }
    if (is_webgl2) {
        write_channels(writer, format);
    }
    if (is_webgl2 && is_texture) {
        json_integer(json, "textureLayer", attachment->layer);
    }
    json_end_object(json);
}

void writer_framebuffer(spector_writer *writer) {
    json_writer *json = &writer->json;
    const webgl_framebuffer *framebuffer = writer->context->draw_framebuffer;
    if (!framebuffer) {
        json_null(json, "frameBuffer");
        return;
    }
    json_begin_object(json, "frameBuffer");
    writer_object(writer, "frameBuffer", framebuffer);
    write_attachment(writer, "depthAttachment", &framebuffer->attachments[WEBGL_DEPTH_POINT]);
    write_attachment(writer, "stencilAttachment", &framebuffer->attachments[WEBGL_STENCIL_POINT]);
    write_attachment(writer, "depthStencilAttachment", &framebuffer->attachments[WEBGL_DEPTH_STENCIL_POINT]);
    json_begin_array(json, "colorAttachments");
    for (size_t i = 0; i < WEBGL_MAX_DRAW_BUFFERS; i++) {
        write_attachment(writer, NULL, &framebuffer->attachments[i]);
    }
    json_end_array(json);
    json_end_object(json);
}
