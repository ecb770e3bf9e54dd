/* A replayer: a WebGL session, joined to a back end. */
#include "play/replayer.h"

#include "base/error.h"
#include "gles/backend.h"
#include "null/backend.h"
#include "play/child.h"
#include "play/edits/edits.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A plug-in may start threads and register exit handlers, so it is never unloaded. */
static reel_status load_backend(const char *path, const reel_backend **backend, reel_error *error) {
    /* With a bare name, dlopen would search the system's libraries. */
    char *whole_path = realpath(path, NULL);
    if (!whole_path) {
        return reel_error_set(error, REEL_ERROR_IO, "cannot load the back end %s: %s", path, strerror(errno));
    }
    void *library = dlopen(whole_path, RTLD_NOW | RTLD_NODELETE);
    free(whole_path);
    if (!library) {
        return reel_error_set(error, REEL_ERROR_IO, "cannot load the back end: %s", dlerror());
    }
    *backend = dlsym(library, "glreel_backend");
    dlclose(library);
    return *backend ? REEL_OK
                    : reel_error_set(error, REEL_ERROR_ARGUMENT,
                                     "%s is not a glreel back end: it defines no glreel_backend", path);
}

reel_status replayer_open_backend(resolver *self, const reel_replayer_desc *desc, reel_error *error) {
    const reel_backend *backend = desc->backend ? desc->backend : &gles_backend;
    if (desc->no_gl) {
        return resolver_open(self, &null_backend, &null_backend, &(reel_replayer_desc){0}, error);
    }
    reel_status status =
        desc->backend_library ? load_backend(desc->backend_library, &backend, error) : REEL_OK;
    if (status != REEL_OK) {
        return status;
    }
    status = resolver_open(self, backend, &null_backend, desc, error);
    if (status != REEL_OK && desc->backend_library) {
        reel_error_prefix(error, "%s", desc->backend_library);
    }
    return status;
}

reel_status reel_replayer_create(const reel_replayer_desc *desc, reel_replayer **created, reel_error *error) {
    *created = NULL;
    reel_replayer *replayer = calloc(1, sizeof *replayer);
    if (!replayer) {
        return error_out_of_memory(error);
    }
    replayer->watch = desc->no_gl ? NULL : watch_of_this_process;
    watch_show_stage(replayer->watch, WATCH_OPENING_DRIVER, 1);
    reel_status status = replayer_open_backend(&replayer->resolver, desc, error);
    if (status == REEL_OK) {
        replayer->session = recorded_session_create(&replayer->resolver.table);
        status = replayer->session ? shader_edits_begin(replayer->session, desc->replace_shaders, true, error)
                                   : error_out_of_memory(error);
    }
    if (status != REEL_OK) {
        reel_replayer_destroy(replayer);
        return status;
    }
    *created = replayer;
    return REEL_OK;
}

void reel_replayer_destroy(reel_replayer *replayer) {
    if (replayer) {
        watch_show_stage(replayer->watch, WATCH_CLOSING_DRIVER, 0);
        shader_edits_end(replayer->session);
        recorded_session_destroy(replayer->session);
        resolver_close(&replayer->resolver);
        watch_show_stage(replayer->watch, WATCH_CLOSING_DRIVER, -1);
        bytes_free(&replayer->canvas);
        free(replayer->skipping.needed);
        free(replayer);
    }
}

const reel_device *reel_replayer_device(const reel_replayer *replayer) {
    return &replayer->resolver.device;
}

const char *reel_replayer_renderer(const reel_replayer *replayer) {
    return replayer->resolver.device.name;
}

const char *reel_replayer_version(const reel_replayer *replayer) {
    return replayer->resolver.device.version;
}

const reel_arb_use *reel_replayer_arb_use(const reel_replayer *replayer) {
    return replayer->resolver.uses_arb ? &replayer->resolver.arb.use : NULL;
}

reel_status reel_arb_driver_limits(const reel_replayer_desc *desc, reel_arb_counts limits[2],
                                   reel_error *error) {
    reel_replayer_desc with_arb = *desc;
    with_arb.prefers_arb = true;
    reel_replayer *replayer;
    reel_status status = reel_replayer_create(&with_arb, &replayer, error);
    const reel_arb_counts *stated = replayer ? reel_replayer_device(replayer)->arb_limits : NULL;
    if (stated) {
        memcpy(limits, stated, 2 * sizeof *limits);
    } else if (status == REEL_OK) {
        status = reel_error_set(error, REEL_ERROR_UNSUPPORTED, "%s states no limits for ARB programs",
                                reel_replayer_renderer(replayer));
    }
    reel_replayer_destroy(replayer);
    return status;
}

reel_status reel_replayer_execute(reel_replayer *replayer, const reel_record *record,
                                  const reel_effect **effect, reel_error *error) {
    watch_show_record(replayer->watch, record);
    if (effect) {
        *effect = &replayer->session->effect;
    }
    if (replayer->skipping.next == replayer->skipping.count) {
        return recorded_execute(replayer->session, record, error);
    }
    skipping_enter(&replayer->skipping, replayer->session);
    reel_status status = recorded_execute(replayer->session, record, error);
    skipping_leave(&replayer->skipping, replayer->session);
    return status;
}

static void read_canvas(reel_replayer *replayer, webgl_context *context, reel_canvas *canvas) {
    const webgl_drawing_buffer *buffer = &context->drawing_buffer;
    replayer->canvas.size = 0;
    uint8_t *pixels = bytes_extend(&replayer->canvas, (size_t)buffer->width * buffer->height * 4);
    if (!pixels) {
        webgl_out_of_memory(context);
        return;
    }
    replayer->resolver.table.read_drawing_buffer(context, pixels);
    *canvas = (reel_canvas){buffer->width, buffer->height, buffer->premultiplied_alpha, pixels};
}

reel_status reel_replayer_read_canvas(reel_replayer *replayer, uint32_t id, reel_canvas *canvas,
                                      reel_error *error) {
    webgl_session *session = replayer->session;
    *canvas = (reel_canvas){0};
    uint32_t current = session->context ? session->context->id : 0;
    webgl_context *context = webgl_use_context(session, id);
    if (!context) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "there is no context %u", id);
    }
    if (!context->is_lost && session->failure.status == REEL_OK) {
        read_canvas(replayer, context, canvas);
    }
    webgl_use_context(session, current);
    return error_copy(error, &session->failure);
}

void replayer_wait_for_driver(const reel_replayer *replayer) {
    const webgl_session *session = replayer->session;
    if (session->context && !session->context->is_lost && session->failure.status == REEL_OK) {
        session->backend->flush(session->context, true);
    }
}

static reel_status sink_record(void *replayer, const reel_record *record, reel_error *error) {
    return reel_replayer_execute(replayer, record, NULL, error);
}

reel_sink reel_replayer_sink(reel_replayer *replayer) {
    return (reel_sink){.user = replayer, .record = sink_record};
}
