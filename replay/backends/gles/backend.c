/* The back end's table, with its contexts and objects. */
#include "gles/context.h"

#include "api/describe.h"

#include <inttypes.h>
#include <stdlib.h>

bool gles_require(webgl_context *context, bool has_it, api_extension extension) {
    if (!has_it) {
        webgl_fail(context, REEL_ERROR_UNSUPPORTED,
                   "the trace uses %s, which %s lacks; replay it on another driver",
                   api_extension_names[extension], bytes_text(&driver_of(context)->renderer));
    }
    return has_it;
}

bool gles_require_limit(webgl_context *context, int64_t needed, GLint limit, const char *name) {
    if (needed > limit) {
        webgl_fail(context, REEL_ERROR_UNSUPPORTED,
                   "the trace needs a %s of %" PRId64 ", and %s has %d; replay it on another driver", name,
                   needed, bytes_text(&driver_of(context)->renderer), limit);
    }
    return needed <= limit;
}

bool gles_check_errors(webgl_context *context, uint32_t extension) {
    GLenum error = gl_of(context)->GetError();
    if (error == GL_NO_ERROR) {
        return true;
    }
    if (error == GL_OUT_OF_MEMORY) {
        webgl_fail(context, REEL_ERROR_MEMORY, "the driver is out of memory");
    } else if (extension < API_EXTENSION_COUNT) {
        gles_require(context, false, extension);
    } else {
        bytes name = {0};
        describe_enum(&name, error, REEL_GROUP_ERROR);
        webgl_fail(context, REEL_ERROR_UNSUPPORTED,
                   "the driver raised %s for a valid call, here or earlier in this frame", bytes_text(&name));
        bytes_free(&name);
    }
    return false;
}

/* What OpenGL ES always does, and desktop GL only when asked. */
static void enable_es_behaviour(const gl_functions *gl) {
    enum {
        PROGRAM_POINT_SIZE = 0x8642,
        CUBE_MAP_SEAMLESS = 0x884F,
        POINT_SPRITE = 0x8861
    };
    gl->Enable(PROGRAM_POINT_SIZE);
    gl->Enable(POINT_SPRITE);
    gl->Enable(CUBE_MAP_SEAMLESS);
    gl->Enable(GL_FRAMEBUFFER_SRGB_EXT);
}

static void create_context(void *user, webgl_context *context) {
    gles_device *device = user;
    reel_error error = {REEL_ERROR_MEMORY, "out of memory"};
    gles_context *native = calloc(1, sizeof *native);
    void *egl_context = native ? driver_create_context(&device->driver, &error) : NULL;
    if (!egl_context) {
        webgl_fail(context, error.status, "%s", error.message);
        free(native);
        return;
    }
    *native = (gles_context){
        .gl = device->driver.gl, .device = device, .egl_context = egl_context, .unpack_alignment = 4};
    context->native = native;

    const gl_functions *gl = &native->gl;
    gl->GenFramebuffers(1, &native->canvas_framebuffer);
    gl->GenFramebuffers(1, &native->resolved_framebuffer);
    gl->GenFramebuffers(1, &native->scratch_framebuffer);
    gl->GenRenderbuffers(1, &native->canvas_color);
    gl->GenRenderbuffers(1, &native->canvas_depth_stencil);
    gl->GenRenderbuffers(1, &native->resolved_color);
    gl->GenVertexArrays(1, &context->default_vertex_array.object.native);
    if (device->driver.is_desktop) {
        enable_es_behaviour(gl);
    }
    if (webgl_is_2(context)) {
        gl->Enable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    }
    gles_sync(context, SLOT_BINDING, BINDING_VERTEX_ARRAY);
    gles_sync_setting(context, SETTING_SCISSOR);
    gles_sync_setting(context, SETTING_VIEWPORT);
}

static void use_context(webgl_context *context) {
    if (!driver_use_context(driver_of(context), gles_of(context)->egl_context)) {
        webgl_fail(context, REEL_ERROR_UNSUPPORTED,
                   "EGL cannot switch to context %u; the GPU may have been reset", context->id);
    }
}

static void destroy_context(webgl_context *context) {
    gles_free_meter(gles_of(context)->meter);
    driver_destroy_context(driver_of(context), gles_of(context)->egl_context);
    free(context->native);
    context->native = NULL;
}

static void flush(webgl_context *context, bool wait) {
    if (wait) {
        gl_of(context)->Finish();
    } else {
        gl_of(context)->Flush();
    }
    gles_check_errors(context, WEBGL_CORE);
}

static void create_object(webgl_context *context, webgl_object *object) {
    const gl_functions *gl = gl_of(context);
    switch (object->kind) {
    case REEL_KIND_BUFFER:
        gl->GenBuffers(1, &object->native);
        break;
    case REEL_KIND_FRAMEBUFFER:
        gl->GenFramebuffers(1, &object->native);
        break;
    case REEL_KIND_RENDERBUFFER:
        gl->GenRenderbuffers(1, &object->native);
        break;
    case REEL_KIND_SAMPLER:
        gl->GenSamplers(1, &object->native);
        break;
    case REEL_KIND_TEXTURE:
        gl->GenTextures(1, &object->native);
        break;
    case REEL_KIND_VERTEXARRAY:
        gl->GenVertexArrays(1, &object->native);
        break;
    default:
        break;
    }
}

/* GL unbinds a texture that is deleted, and may give its name out again. */
static void forget_texture(gles_context *native, GLuint texture) {
    for (size_t unit = 0; unit < WEBGL_MAX_TEXTURE_UNITS; unit++) {
        for (size_t target = 0; target < WEBGL_TEXTURE_KINDS; target++) {
            if (native->bound_textures[unit][target] == texture) {
                native->bound_textures[unit][target] = 0;
            }
        }
    }
}

static void destroy_object(webgl_context *context, webgl_object *object) {
    const gl_functions *gl = gl_of(context);
    switch (object->kind) {
    case REEL_KIND_BUFFER:
        gles_bind_array_buffer(gles_of(context), 0);
        gl->DeleteBuffers(1, &object->native);
        break;
    case REEL_KIND_FRAMEBUFFER:
        gl->DeleteFramebuffers(1, &object->native);
        break;
    case REEL_KIND_RENDERBUFFER:
        gl->DeleteRenderbuffers(1, &object->native);
        break;
    case REEL_KIND_SAMPLER:
        gles_delete_sampler(gles_of(context), object->native);
        break;
    case REEL_KIND_TEXTURE:
        forget_texture(gles_of(context), object->native);
        gl->DeleteTextures(1, &object->native);
        break;
    case REEL_KIND_VERTEXARRAY:
        gl->DeleteVertexArrays(1, &object->native);
        break;
    case REEL_KIND_QUERY:
        gl->DeleteQueries(2, (GLuint[]){object->native, ((webgl_query *)object)->native_start});
        break;
    default:
        break;
    }
}

webgl_backend gles_backend(gles_device *device) {
    return (webgl_backend){
        .user = device,
        .is_robust = device->driver.is_robust,
        .create_context = create_context,
        .use_context = use_context,
        .destroy_context = destroy_context,
        .allocate_drawing_buffer = gles_allocate_drawing_buffer,
        .clear_drawing_buffer = gles_clear_drawing_buffer,
        .read_drawing_buffer = gles_read_drawing_buffer,
        .flush = flush,
        .create_object = create_object,
        .destroy_object = destroy_object,
        .state_changed = gles_sync,
        .allocate_buffer = gles_allocate_buffer,
        .update_buffer = gles_update_buffer,
        .read_buffer = gles_read_buffer,
        .copy_buffer = gles_copy_buffer,
        .allocate_image = gles_allocate_image,
        .allocate_storage = gles_allocate_storage,
        .set_sampler_parameter = gles_set_sampler_parameter,
        .update_image = gles_update_image,
        .copy_image = gles_copy_image,
        .generate_mipmap = gles_generate_mipmap,
        .set_texture_parameter = gles_set_texture_parameter,
        .allocate_renderbuffer = gles_allocate_renderbuffer,
        .attach = gles_attach,
        .link = gles_link,
        .unlink = gles_unlink,
        .set_uniform = gles_set_uniform,
        .bind_block = gles_bind_block,
        .clear = gles_clear,
        .clear_buffer = gles_clear_buffer,
        .blit = gles_blit,
        .reset_attachment = gles_reset_attachment,
        .draw = gles_draw,
        .begin_query = gles_begin_query,
        .end_query = gles_end_query,
        .read_query = gles_read_query,
        .paint = gles_paint,
        .read_pixels = gles_read_pixels,
        .read_color_buffer = gles_read_color_buffer,
    };
}
