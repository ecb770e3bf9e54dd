/* Contexts, the lives of objects, buffers, queries and the state that draws use. */
#include "resolve/context.h"

#include "webgl/context/settings.h"
#include "webgl/programs/programs.h"

#include <math.h>
#include <stdlib.h>

static void fail(reel_gpu *gpu, reel_status status, const char *format, ...) {
    bytes message = {0};
    va_list arguments;
    va_start(arguments, format);
    bytes_vprintf(&message, format, arguments);
    va_end(arguments);
    webgl_fail(((resolved_context *)gpu)->context, status > REEL_END ? status : REEL_ERROR_UNSUPPORTED, "%s",
               bytes_text(&message));
    bytes_free(&message);
    gpu->has_failed = true;
}

bool resolve_require_limit(resolved_context *self, uint32_t name, double needed) {
    double cap = offer_cap(&self->owner->offer, name);
    if (needed > cap) {
        webgl_fail(self->context, REEL_ERROR_UNSUPPORTED,
                   "the trace needs a %s of %.0f, and %s has %.0f; replay it on another driver",
                   offer_limit_name(name, self->gpu.webgl), needed, self->owner->device.name, cap);
    }
    return needed <= cap;
}

bool resolve_require_version(resolved_context *self) {
    if (self->backend != self->owner->backend) {
        webgl_fail(
            self->context, REEL_ERROR_UNSUPPORTED,
            "the trace uses WebGL 2, which %s lacks; replay it on another driver, or record with --no-webgl2",
            self->owner->device.name);
    }
    return self->backend == self->owner->backend;
}

void resolve_forget(resolved_context *self, reel_gpu_object *object) {
    if (object->own) {
        self->backend->destroy(&self->gpu, object);
        object->own = NULL;
    }
}

reel_gpu_state resolve_plain_state(resolved_context *self, uint32_t width, uint32_t height) {
    reel_gpu_state plain = {++self->last_version, api_initial_settings};
    plain.settings.dither = false;
    plain.settings.viewport[2] = (int32_t)width;
    plain.settings.viewport[3] = (int32_t)height;
    return plain;
}

static void follow_setting(resolved_context *self, api_setting setting) {
    const webgl_context *context = self->context;
    reel_settings *settings = &self->state.settings;
    memcpy((char *)settings + api_setting_rows[setting].offset,
           api_setting_words(&context->settings, setting), api_setting_size(setting));
    if (setting == SETTING_LINE_WIDTH) {
        settings->line_width = fminf(fmaxf(settings->line_width, context->profile.line_width[0]),
                                     context->profile.line_width[1]);
    }
    settings->stencil_ref = clamp_stencil_ref(settings->stencil_ref);
    settings->back_stencil_ref = clamp_stencil_ref(settings->back_stencil_ref);
    self->state.version = ++self->last_version;
}

static void follow_buffer_settings(resolved_context *self) {
    self->state.buffer_settings = self->context->buffer_settings;
    for (api_setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (is_buffer_setting(setting)) {
            follow_setting(self, setting);
        }
    }
}

static void follow_constant(resolved_context *self, uint32_t index) {
    self->constants[index].type = webgl_marked_base(self->context->integer_values, index);
    memcpy(self->constants[index].value, self->context->attribute_values[index],
           sizeof self->constants[index].value);
}

/* Bindings and vertex arrays are looked at when a draw needs them. */
static void state_changed(webgl_context *context, slot_kind kind, uint32_t index) {
    resolved_context *self = resolved(context);
    reel_gpu_vertex_input *input = context->vertex_array->object.native;
    if (kind == SLOT_SETTING) {
        follow_setting(self, index);
    } else if (kind >= SLOT_ATTRIBUTE_ENABLED && kind <= SLOT_ATTRIBUTE_DIVISOR) {
        input->changed_mask |= 1U << index;
    } else if (kind == SLOT_ELEMENT_BUFFER) {
        input->has_new_index_buffer = true;
    } else if (kind == SLOT_ATTRIBUTE_VALUE) {
        follow_constant(self, index);
        self->changed_constants |= 1U << index;
    } else if (kind == SLOT_BUFFER_SETTING) {
        follow_buffer_settings(self);
    }
}

static void create_context(void *user, webgl_context *context) {
    resolver *owner = user;
    resolved_context *self = calloc(1, sizeof *self);
    if (!self) {
        webgl_out_of_memory(context);
        return;
    }
    const webgl_profile *profile = &context->profile;
    bool is_offered = profile->version <= owner->offer.version;
    self->gpu = (reel_gpu){&owner->device,        profile->version, profile->point_size[1],
                           profile->clips_points, owner->is_timed,  .fail = fail};
    self->context = context;
    self->owner = owner;
    self->backend = is_offered ? owner->backend : owner->idle;
    self->gate = is_offered && !owner->device.checks_support ? &owner->gate : NULL;
    self->canvas_color = self->canvas_depth = (reel_gpu_image){{REEL_GPU_IMAGE}, GL_RENDERBUFFER};
    self->canvas.object.kind = REEL_GPU_TARGET;
    self->default_input.object.kind = REEL_GPU_VERTEX_INPUT;
    self->state = (reel_gpu_state){++self->last_version, context->settings};
    for (uint32_t i = 0; i < REEL_GPU_MAX_ATTRIBUTES; i++) {
        follow_constant(self, i);
    }
    if (self->backend->create_context) {
        self->backend->create_context(&self->gpu);
    }
    if (has_stopped(context)) {
        free(self);
        return;
    }
    context->native = self;
    context->default_vertex_array.object.native = &self->default_input;
}

static void use_context(webgl_context *context) {
    resolved_context *self = resolved(context);
    if (self->backend->use_context) {
        self->backend->use_context(&self->gpu);
    }
}

static void destroy_context(webgl_context *context) {
    resolved_context *self = resolved(context);
    for (size_t kind = 0; kind < COUNT_OF(self->own_programs); kind++) {
        for (size_t sample = 0; sample < COUNT_OF(self->own_programs[kind]); sample++) {
            executable_free(context, self->own_programs[kind][sample]);
        }
    }
    resolve_forget(self, &self->default_input.object);
    resolve_forget(self, &self->canvas.object);
    resolve_forget(self, &self->canvas_color.object);
    resolve_forget(self, &self->canvas_depth.object);
    if (self->backend->destroy_context) {
        self->backend->destroy_context(&self->gpu);
    }
    free(self);
    context->native = NULL;
}

static void flush(webgl_context *context, bool wait) {
    resolved_context *self = resolved(context);
    if (self->backend->flush) {
        self->backend->flush(&self->gpu, wait);
    }
}

static void create_object(webgl_context *context, webgl_object *object) {
    static const struct {
        reel_gpu_kind kind;
        size_t size;
    } kinds[REEL_KIND_ANY] = {
        [REEL_KIND_BUFFER] = {REEL_GPU_BUFFER, sizeof(reel_gpu_buffer)},
        [REEL_KIND_FRAMEBUFFER] = {REEL_GPU_TARGET, sizeof(reel_gpu_target)},
        [REEL_KIND_QUERY] = {REEL_GPU_QUERY, sizeof(reel_gpu_query)},
        [REEL_KIND_RENDERBUFFER] = {REEL_GPU_IMAGE, sizeof(reel_gpu_image)},
        [REEL_KIND_TEXTURE] = {REEL_GPU_IMAGE, sizeof(reel_gpu_image)},
        [REEL_KIND_VERTEXARRAY] = {REEL_GPU_VERTEX_INPUT, sizeof(reel_gpu_vertex_input)},
    };
    if (kinds[object->kind].size == 0) {
        return;
    }
    reel_gpu_object *native = calloc(1, kinds[object->kind].size);
    object->native = native;
    if (native) {
        *native = (reel_gpu_object){kinds[object->kind].kind, object->id};
    } else {
        webgl_out_of_memory(context);
    }
}

static void destroy_object(webgl_context *context, webgl_object *object) {
    if (object->native) {
        resolve_forget(resolved(context), object->native);
        free(object->native);
        object->native = NULL;
    }
}

static void allocate_buffer(webgl_context *context, webgl_buffer *buffer, const void *data) {
    resolved_context *self = resolved(context);
    reel_gpu_buffer *native = buffer->object.native;
    *native = (reel_gpu_buffer){native->object, buffer->size, buffer->usage,
                                buffer->target == GL_ELEMENT_ARRAY_BUFFER};
    self->backend->define_buffer(&self->gpu, native, data);
}

static void update_buffer(webgl_context *context, webgl_buffer *buffer, uint32_t offset, const void *data,
                          uint32_t size) {
    resolved_context *self = resolved(context);
    self->backend->write_buffer(&self->gpu, &(reel_gpu_range){buffer->object.native, offset, size}, data);
}

static void read_buffer(webgl_context *context, const webgl_buffer *buffer, uint32_t offset, uint32_t size,
                        void *data) {
    resolved_context *self = resolved(context);
    if (resolve_require_version(self)) {
        self->backend->webgl2->read_buffer(&self->gpu, &(reel_gpu_range){buffer->object.native, offset, size},
                                           data);
    }
}

static void copy_buffer(webgl_context *context, const webgl_buffer_range *from,
                        const webgl_buffer_range *to) {
    resolved_context *self = resolved(context);
    self->backend->webgl2->copy_buffer(
        &self->gpu, &(reel_gpu_range){from->buffer->object.native, from->offset, from->size},
        &(reel_gpu_range){to->buffer->object.native, to->offset, to->size});
}

/* The exact test of occlusion is a conservative one too, and gives the same on every run. */
static reel_gpu_query *resolve_query(const webgl_query *query) {
    reel_gpu_query *native = query->object.native;
    native->target =
        query->target == GL_ANY_SAMPLES_PASSED_CONSERVATIVE ? GL_ANY_SAMPLES_PASSED : query->target;
    return native;
}

static void begin_query(webgl_context *context, webgl_query *query) {
    resolved_context *self = resolved(context);
    if (self->backend->queries) {
        self->backend->queries->begin(&self->gpu, resolve_query(query));
    }
}

static void end_query(webgl_context *context, webgl_query *query) {
    resolved_context *self = resolved(context);
    if (self->backend->queries) {
        self->backend->queries->end(&self->gpu, resolve_query(query));
    }
}

static bool read_query(webgl_context *context, const webgl_query *query, bool wait, uint64_t *result) {
    resolved_context *self = resolved(context);
    *result = 0;
    return !self->backend->queries ||
           self->backend->queries->read(&self->gpu, resolve_query(query), wait, result);
}

void resolve_fill_context_requests(webgl_backend *table) {
    table->create_context = create_context;
    table->use_context = use_context;
    table->destroy_context = destroy_context;
    table->flush = flush;
    table->create_object = create_object;
    table->destroy_object = destroy_object;
    table->state_changed = state_changed;
    table->allocate_buffer = allocate_buffer;
    table->update_buffer = update_buffer;
    table->read_buffer = read_buffer;
    table->copy_buffer = copy_buffer;
    table->begin_query = begin_query;
    table->end_query = end_query;
    table->read_query = read_query;
}
