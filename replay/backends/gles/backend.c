/* The back end's table, with its device and its contexts. */
#include "gles/backend.h"

#include "base/error.h"
#include "gles/context.h"

#include <inttypes.h>
#include <stdlib.h>

bool gles_require(reel_gpu *gpu, bool has_it, const char *extension) {
    gles_note_extension(gpu, extension);
    if (!has_it) {
        gpu->fail(gpu, REEL_ERROR_UNSUPPORTED,
                  "the trace uses %s, which %s lacks; replay it on another driver", extension,
                  gpu->device->name);
    }
    return has_it;
}

bool gles_require_limit(reel_gpu *gpu, int64_t needed, GLint limit, const char *name) {
    gles_note_limit(gpu, name, needed);
    if (needed > limit) {
        gpu->fail(gpu, REEL_ERROR_UNSUPPORTED,
                  "the trace needs a %s of %" PRId64 ", and %s has %d; replay it on another driver", name,
                  needed, gpu->device->name, limit);
    }
    return needed <= limit;
}

static const char *error_name(GLenum error) {
    switch (error) {
    case GL_INVALID_ENUM:
        return "INVALID_ENUM";
    case GL_INVALID_VALUE:
        return "INVALID_VALUE";
    case GL_INVALID_OPERATION:
        return "INVALID_OPERATION";
    case GL_INVALID_FRAMEBUFFER_OPERATION:
        return "INVALID_FRAMEBUFFER_OPERATION";
    default:
        return "an error";
    }
}

bool gles_check_errors(reel_gpu *gpu, const char *extension) {
    GLenum error = gl_of(gpu)->GetError();
    gles_note_extension(gpu, extension);
    if (error == GL_OUT_OF_MEMORY) {
        gpu->fail(gpu, REEL_ERROR_MEMORY, "the driver is out of memory");
    } else if (error != GL_NO_ERROR && extension) {
        gles_require(gpu, false, extension);
    } else if (error != GL_NO_ERROR) {
        gpu->fail(gpu, REEL_ERROR_UNSUPPORTED,
                  "the driver raised %s for a valid call, here or earlier in this frame", error_name(error));
    }
    return error == GL_NO_ERROR;
}

void *gles_allocate(reel_gpu *gpu, size_t size) {
    void *memory = calloc(size + 1, 1);
    if (!memory) {
        gpu->fail(gpu, REEL_ERROR_MEMORY, "out of memory");
    }
    return memory;
}

static reel_status open_arb(gles_device *own, reel_device *device, reel_error *error) {
    void *context = driver_create_context(&own->driver, error);
    if (!context) {
        return REEL_ERROR_UNSUPPORTED;
    }
    reel_status status = arb_loader_init(&own->arb, &own->driver, error);
    driver_destroy_context(&own->driver, context);
    bytes_puts(&own->driver.version, ", with ARB programs");
    device->languages |= REEL_LANGUAGE_ARB;
    device->arb_limits = own->arb.limits;
    return status;
}

static void close_device(reel_device *device) {
    gles_device *own = device->own;
    driver_close(&own->driver);
    free(own);
}

static reel_status open_device(reel_device *device, const reel_replayer_desc *options, reel_error *error) {
    gles_device *own = device->own = calloc(1, sizeof *own);
    if (!own) {
        return error_out_of_memory(error);
    }
    gles_driver *driver = &own->driver;
    reel_replayer_desc chosen = *options;
    chosen.desktop_gl |= options->prefers_arb != 0;
    reel_status status = driver_open(driver, &chosen, error);
    if (status == REEL_OK && options->prefers_arb) {
        status = open_arb(own, device, error);
    }
    if (status != REEL_OK) {
        close_device(device);
        return status;
    }
    bool takes_300 =
        driver->is_desktop ? driver_has_extension(driver, "GL_ARB_ES3_compatibility") : !driver->is_es2;
    device->name = bytes_text(&driver->renderer);
    device->version = bytes_text(&driver->version);
    device->languages |= REEL_LANGUAGE_GLSL_100 | (takes_300 ? REEL_LANGUAGE_GLSL_300 : 0);
    device->glsl_extensions = bytes_text(&driver->extensions);
    device->is_robust = driver->is_robust;
    device->checks_support = true;
    device->clock = gles_clock(driver);
    device->counts_fragments = driver->is_desktop;
    gles_state_profile(own, &device->profile);
    return REEL_OK;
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

static void create_context(reel_gpu *gpu) {
    gles_device *device = gpu->device->own;
    reel_error error = {REEL_ERROR_MEMORY, "out of memory"};
    gles_context *native = calloc(1, sizeof *native);
    void *egl_context = native ? driver_create_context(&device->driver, &error) : NULL;
    if (!egl_context) {
        gpu->fail(gpu, error.status, "%s", error.message);
        free(native);
        return;
    }
    const gles_listener *listener = device->listener;
    native->gl = listener ? listener->gl : device->driver.gl;
    native->device = device;
    native->egl_context = egl_context;
    native->unpack_alignment = 4;
    gpu->own = native;
    if (listener) {
        listener->created_context(listener->user, gpu);
    }
    native->gl.GenFramebuffers(1, &native->scratch_framebuffer);
    if (device->driver.is_desktop) {
        enable_es_behaviour(&native->gl);
    }
    if (gpu->webgl == 2) {
        native->gl.Enable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    }
    /* GL starts as WebGL does, with an empty viewport and scissor box, as it has no surface. */
    native->settings = (reel_settings)REEL_INITIAL_SETTINGS;
}

static void use_context(reel_gpu *gpu) {
    const gles_listener *listener = listener_of(gpu);
    if (listener) {
        listener->used_context(listener->user, gpu);
    }
    if (!driver_use_context(driver_of(gpu), gles_of(gpu)->egl_context)) {
        gpu->fail(gpu, REEL_ERROR_UNSUPPORTED,
                  "EGL cannot switch to this context; the GPU may have been reset");
    }
}

static void destroy_context(reel_gpu *gpu) {
    const gles_listener *listener = listener_of(gpu);
    if (listener) {
        listener->destroyed_context(listener->user, gpu);
    }
    gles_free_meter(gpu);
    driver_destroy_context(driver_of(gpu), gles_of(gpu)->egl_context);
    free(gpu->own);
}

static void flush(reel_gpu *gpu, bool wait) {
    (wait ? gl_of(gpu)->Finish : gl_of(gpu)->Flush)();
    gles_check_errors(gpu, NULL);
}

static void destroy(reel_gpu *gpu, reel_gpu_object *object) {
    gles_context *native = gles_of(gpu);
    switch (object->kind) {
    case REEL_GPU_BUFFER:
        gles_destroy_buffer(native, gles_name(object));
        break;
    case REEL_GPU_IMAGE:
        gles_destroy_image(native, (reel_gpu_image *)object);
        break;
    case REEL_GPU_PROGRAM:
        gles_destroy_program(native, object->own);
        break;
    case REEL_GPU_VERTEX_INPUT:
        gles_destroy_input(native, object->own);
        break;
    case REEL_GPU_TARGET:
        gles_destroy_framebuffer(native, gles_name(object));
        break;
    case REEL_GPU_QUERY:
        gles_destroy_query(&native->gl, object->own);
        break;
    }
}

static void define_surface(reel_gpu *gpu, const reel_gpu_surface *surface, const reel_gpu_pixels *pixels) {
    if (surface->image->target == GL_RENDERBUFFER) {
        gles_define_renderbuffer(gpu, surface);
    } else {
        gles_define_texture(gpu, surface, pixels);
    }
}

const reel_backend gles_backend = {
    .version = REEL_BACKEND_VERSION,
    .open = open_device,
    .close = close_device,
    .destroy = destroy,
    .define_buffer = gles_define_buffer,
    .write_buffer = gles_write_buffer,
    .define_surface = define_surface,
    .write_surface = gles_write_surface,
    .copy_surface = gles_copy_surface,
    .generate_mipmaps = gles_generate_mipmaps,
    .link = gles_link,
    .clear = gles_clear,
    .draw = gles_draw,
    .read_pixels = gles_read_pixels,
    .create_context = create_context,
    .use_context = use_context,
    .destroy_context = destroy_context,
    .prepare_target = gles_prepare_target,
    .flush = flush,
    .webgl2 = &(const reel_backend_webgl2){gles_read_buffer, gles_copy_buffer, gles_blit},
    .queries = &gles_queries,
    .meter = &gles_meter_functions,
};
