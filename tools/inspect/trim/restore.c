/*
 * The calls that put stored contents back: an upload, or for a renderbuffer and a canvas a draw from a
 * texture. The bindings and settings that they need are changed before them, and are the page's again after
 * them.
 */
#include "inspect/trim/contents.h"

#define CALL_OF(name, ...)                                                                                   \
    ((reel_record){.function = reel_function_by_opcode(REEL_OP_##name), .args = {__VA_ARGS__}})

/* After a step fails, the later ones are skipped. Putting something back is never skipped, and cannot fail.
 */
#define STEP(self, ...) step(self, CALL_OF(__VA_ARGS__))
#define CREATE(self, ...) create(self, CALL_OF(__VA_ARGS__))
#define PUT_BACK(self, ...) (self)->call((self)->user, &CALL_OF(__VA_ARGS__))

#define INT(integer) value_integer(integer)
#define ID(id) value_object(id)
#define TEXT(text) value_bytes(REEL_TYPE_STRING, text, strlen(text))

static const char vertex_source[] =
    "attribute vec2 corner;\n"
    "varying vec2 place;\n"
    "void main() { place = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1); }\n";

static const char fragment_source[] = "precision highp float;\n"
                                      "uniform highp sampler2D stored;\n"
                                      "varying vec2 place;\n"
                                      "void main() { gl_FragColor = texture2D(stored, place); }\n";

static const float corners[] = {-1, -1, 3, -1, -1, 3};

static void step(restorer *self, reel_record call) {
    self->has_failed = self->has_failed || !self->call(self->user, &call);
}

/* 0 after a failure. */
static uint32_t create(restorer *self, reel_record call) {
    self->has_failed |= *self->last_id == UINT32_MAX;
    call.result = ID(self->has_failed ? 0 : ++*self->last_id);
    step(self, call);
    return (uint32_t)call.result.integer;
}

/* A deleted object that is still bound could not be bound again. */
static bool is_deleted(const void *object) {
    return object && ((const webgl_object *)object)->is_deleted;
}

/* Only for settings of whole numbers that have a setter to themselves. */
static void reach_settings(restorer *self, const api_settings *wanted) {
    for (api_setting setting = 0; setting < SETTING_COUNT; setting++) {
        const int32_t *words = api_setting_words(wanted, setting);
        if (memcmp(words, api_setting_words(&self->context->settings, setting), api_setting_size(setting)) ==
            0) {
            continue;
        }
        const api_setter *setter = &api_first_setters[setting];
        bool is_off = setting < SWITCH_COUNT && !words[0];
        reel_record call = {reel_function_by_opcode(is_off ? REEL_OP_disable : setter->opcode),
                            .args = {INT(setter->selector)}};
        for (uint32_t i = 0; i < api_setting_rows[setting].count; i++) {
            int8_t place = setter->arguments[i];
            if (place != API_CONSTANT) {
                bool is_truth = call.function->parameters[place].kind == REEL_KIND_BOOL;
                call.args[place] = is_truth ? value_bool(words[i]) : INT(words[i]);
            }
        }
        self->call(self->user, &call);
    }
}

static void reset_setting(api_settings *settings, api_setting setting) {
    memcpy((char *)settings + api_setting_rows[setting].offset,
           api_setting_words(&api_initial_settings, setting), api_setting_size(setting));
}

/* Makes an upload that takes the pixels as they are. */
static void upload(restorer *self, reel_record call) {
    const api_settings page = self->context->settings;
    api_settings plain = page;
    for (api_setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (api_setting_rows[setting].users & API_FOR_UNPACK &&
            setting != SETTING_UNPACK_COLORSPACE_CONVERSION) {
            reset_setting(&plain, setting);
        }
    }
    plain.unpack_alignment = 1;
    uint32_t buffer = webgl_id(self->context->unpack_buffer);
    if (buffer) {
        STEP(self, bindBuffer, INT(GL_PIXEL_UNPACK_BUFFER), ID(0));
    }
    reach_settings(self, &plain);
    step(self, call);
    reach_settings(self, &page);
    if (buffer) {
        PUT_BACK(self, bindBuffer, INT(GL_PIXEL_UNPACK_BUFFER), ID(buffer));
    }
}

static reel_value pixels_of(const stored_contents *stored) {
    return value_bytes(api_array_type(stored->layout.type), stored->data.data, stored->data.size);
}

static void restore_texture(restorer *self, const webgl_texture *texture, const stored_contents *stored) {
    const webgl_context *context = self->context;
    uint32_t bound = webgl_id(context->units[context->active_unit].textures[texture->kind]);
    uint32_t slice = content_of_slot(stored->place.slot).slice;
    reel_value level = INT(content_of_slot(stored->place.slot).level);
    reel_value width = INT(stored->image.width);
    reel_value height = INT(stored->image.height);
    reel_value format = INT(stored->layout.format);
    reel_value type = INT(stored->layout.type);
    STEP(self, bindTexture, INT(texture->target), ID(texture->object.id));
    if (webgl_kind_has_layers(texture->kind)) {
        upload(self, CALL_OF(texSubImage3D, INT(texture->target), level, INT(0), INT(0), INT(slice), width,
                             height, INT(1), format, type, pixels_of(stored)));
    } else {
        upload(self, CALL_OF(texSubImage2D, INT(webgl_face_target(texture, slice)), level, INT(0), INT(0),
                             width, height, format, type, pixels_of(stored)));
    }
    PUT_BACK(self, bindTexture, INT(texture->target), ID(bound));
}

/* Binds the buffer to the points of transform feedback that had it, or takes it from them. */
static void bind_for_capture(restorer *self, const webgl_feedback *page, const webgl_buffer *buffer,
                             bool binds) {
    reel_value target = INT(GL_TRANSFORM_FEEDBACK_BUFFER);
    for (uint32_t i = 0; i < WEBGL_MAX_FEEDBACK_BUFFERS; i++) {
        const webgl_buffer_range *range = &page->ranges[i];
        if (range->buffer == buffer && binds && range->size) {
            PUT_BACK(self, bindBufferRange, target, INT(i), ID(buffer->object.id), INT(range->offset),
                     INT(range->size));
        } else if (range->buffer == buffer) {
            PUT_BACK(self, bindBufferBase, target, INT(i), ID(binds ? buffer->object.id : 0));
        }
    }
}

static void restore_buffer(restorer *self, const webgl_buffer *buffer, const stored_contents *stored) {
    const webgl_context *context = self->context;
    const webgl_feedback capture = *context->feedback;
    uint32_t bound_for_capture = webgl_id(context->feedback_buffer);
    const webgl_buffer *bound = buffer->target == GL_ELEMENT_ARRAY_BUFFER
                                    ? context->vertex_array->element_buffer
                                    : context->array_buffer;
    if (buffer->size != stored->data.size || buffer->captures || is_deleted(bound)) {
        return;
    }
    uint32_t bound_id = webgl_id(bound);
    bind_for_capture(self, &capture, buffer, false);
    STEP(self, bindBuffer, INT(buffer->target), ID(buffer->object.id));
    STEP(self, bufferSubData, INT(buffer->target), INT(0),
         value_bytes(REEL_TYPE_UINT8, stored->data.data, stored->data.size));
    PUT_BACK(self, bindBuffer, INT(buffer->target), ID(bound_id));
    bind_for_capture(self, &capture, buffer, true);
    if (webgl_id(context->feedback_buffer) != bound_for_capture) {
        PUT_BACK(self, bindBuffer, INT(GL_TRANSFORM_FEEDBACK_BUFFER), ID(bound_for_capture));
    }
}

static uint32_t make_program(restorer *self, uint32_t attribute) {
    uint32_t program = CREATE(self, createProgram, {0});
    for (reel_stage stage = REEL_VERTEX; stage <= REEL_FRAGMENT; stage++) {
        bool is_vertex = stage == REEL_VERTEX;
        const char *source = is_vertex ? vertex_source : fragment_source;
        uint32_t shader = CREATE(self, createShader, INT(is_vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER));
        STEP(self, shaderSource, ID(shader), TEXT(source));
        STEP(self, compileShader, ID(shader));
        STEP(self, attachShader, ID(program), ID(shader));
    }
    STEP(self, bindAttribLocation, ID(program), INT(attribute), TEXT("corner"));
    STEP(self, linkProgram, ID(program));
    return program;
}

/* One that the bound vertex array does not use, and that every implementation has. -1 when there is none. */
static int spare_attribute(const webgl_context *context) {
    const webgl_vertex_array *array = context->vertex_array;
    int index = webgl_is_2(context) ? 15 : 7;
    while (index >= 0 && (array->enabled_mask >> index & 1 || array->attributes[index].buffer ||
                          array->attributes[index].divisor || array->attributes[index].format.is_integer)) {
        index--;
    }
    return index;
}

/* Covers the viewport with the texture of unit 0. */
static void draw_triangle(restorer *self, uint32_t attribute) {
    const webgl_context *context = self->context;
    const webgl_attribute_format format = context->vertex_array->attributes[attribute].format;
    uint32_t bound_buffer = webgl_id(context->array_buffer);
    uint32_t used_program = webgl_id(context->program);
    uint32_t program = make_program(self, attribute);
    uint32_t buffer = CREATE(self, createBuffer, {0});
    STEP(self, bindBuffer, INT(GL_ARRAY_BUFFER), ID(buffer));
    if (self->has_failed) {
        return;
    }
    STEP(self, bufferData, INT(GL_ARRAY_BUFFER), value_bytes(REEL_TYPE_FLOAT32, corners, sizeof corners),
         INT(GL_STATIC_DRAW));
    STEP(self, vertexAttribPointer, INT(attribute), INT(2), INT(GL_FLOAT), value_bool(false), INT(0), INT(0));
    STEP(self, enableVertexAttribArray, INT(attribute));
    STEP(self, useProgram, ID(program));
    STEP(self, drawArrays, INT(GL_TRIANGLES), INT(0), INT(3));
    PUT_BACK(self, useProgram, ID(used_program));
    PUT_BACK(self, disableVertexAttribArray, INT(attribute));
    PUT_BACK(self, vertexAttribPointer, INT(attribute), INT(format.size), INT(format.type),
             value_bool(format.normalized), INT(format.stride), INT(format.offset));
    PUT_BACK(self, deleteBuffer, ID(buffer));
    PUT_BACK(self, bindBuffer, INT(GL_ARRAY_BUFFER), ID(bound_buffer));
}

static void draw_plainly(restorer *self, const webgl_image *image, uint32_t attribute) {
    const api_settings page = self->context->settings;
    api_settings plain = page;
    for (api_setting setting = 0; setting < SWITCH_COUNT; setting++) {
        reset_setting(&plain, setting);
    }
    reset_setting(&plain, SETTING_COLOR_MASK);
    reset_setting(&plain, SETTING_CLIP_CONTROL);
    reset_setting(&plain, SETTING_POLYGON_MODE);
    reset_setting(&plain, SETTING_VIEWPORT);
    plain.dither = false;
    plain.viewport[2] = (int32_t)image->width;
    plain.viewport[3] = (int32_t)image->height;
    reach_settings(self, &plain);
    draw_triangle(self, attribute);
    reach_settings(self, &page);
}

static void draw_from_texture(restorer *self, const stored_contents *stored, uint32_t attribute) {
    static const uint32_t parameters[][2] = {{GL_TEXTURE_MIN_FILTER, GL_NEAREST},
                                             {GL_TEXTURE_MAG_FILTER, GL_NEAREST},
                                             {GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE},
                                             {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE}};
    const webgl_context *context = self->context;
    uint32_t active_unit = context->active_unit;
    uint32_t bound = webgl_id(context->units[0].textures[WEBGL_TEXTURE_2D]);
    uint32_t sampler = webgl_id(context->units[0].sampler);
    bool is_sized = webgl_is_2(context) && stored->layout.type == GL_FLOAT;
    uint32_t texture = CREATE(self, createTexture, {0});
    PUT_BACK(self, activeTexture, INT(GL_TEXTURE0));
    STEP(self, bindTexture, INT(GL_TEXTURE_2D), ID(texture));
    for (size_t i = 0; i < COUNT_OF(parameters); i++) {
        STEP(self, texParameteri, INT(GL_TEXTURE_2D), INT(parameters[i][0]), INT(parameters[i][1]));
    }
    upload(self, CALL_OF(texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(is_sized ? GL_RGBA32F : GL_RGBA),
                         INT(stored->image.width), INT(stored->image.height), INT(0), INT(GL_RGBA),
                         INT(stored->layout.type), pixels_of(stored)));
    if (sampler) {
        STEP(self, bindSampler, INT(0), ID(0));
    }
    draw_plainly(self, &stored->image, attribute);
    if (sampler) {
        PUT_BACK(self, bindSampler, INT(0), ID(sampler));
    }
    PUT_BACK(self, bindTexture, INT(GL_TEXTURE_2D), ID(bound));
    PUT_BACK(self, deleteTexture, ID(texture));
    PUT_BACK(self, activeTexture, INT(GL_TEXTURE0 + active_unit));
}

/* `renderbuffer` is 0 for the canvas. */
static void restore_by_drawing(restorer *self, uint32_t renderbuffer, const stored_contents *stored) {
    const webgl_context *context = self->context;
    const webgl_program *program = context->program;
    int attribute = spare_attribute(context);
    /* The draw must count for no query, and the program and the masks must be ones that can be set again. */
    if (attribute < 0 || context->occlusion_query || context->feedback->program ||
        context->has_buffer_settings || is_deleted(program) || (program && !program->executable)) {
        return;
    }
    reel_value target = INT(webgl_is_2(context) ? GL_DRAW_FRAMEBUFFER : GL_FRAMEBUFFER);
    uint32_t bound = webgl_id(context->draw_framebuffer);
    uint32_t framebuffer = renderbuffer ? CREATE(self, createFramebuffer, {0}) : 0;
    STEP(self, bindFramebuffer, target, ID(framebuffer));
    if (renderbuffer) {
        STEP(self, framebufferRenderbuffer, target, INT(GL_COLOR_ATTACHMENT0), INT(GL_RENDERBUFFER),
             ID(renderbuffer));
    }
    draw_from_texture(self, stored, (uint32_t)attribute);
    PUT_BACK(self, bindFramebuffer, target, ID(bound));
    if (framebuffer) {
        PUT_BACK(self, deleteFramebuffer, ID(framebuffer));
    }
}

void contents_restore(restorer *self, const stored_contents *stored) {
    slot_access slot = stored->place.slot;
    const webgl_object *object = map_get(&self->context->session->objects, slot.owner);
    if (object ? object->is_deleted || object->context != self->context : slot.owner != self->context->id) {
        return;
    }
    if (object && object->kind == REEL_KIND_BUFFER) {
        restore_buffer(self, (const webgl_buffer *)object, stored);
        return;
    }
    /* An image that no chosen frame needs may have had another size in the replay. */
    webgl_image image = contents_image(self->context, object, slot);
    if (!image.format || image.format != stored->image.format || image.width != stored->image.width ||
        image.height != stored->image.height) {
        return;
    }
    if (object && object->kind == REEL_KIND_TEXTURE) {
        restore_texture(self, (const webgl_texture *)object, stored);
    } else {
        restore_by_drawing(self, webgl_id(object), stored);
    }
}
