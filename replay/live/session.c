/* Hands a running page's records to the WebGL implementation. */
#include "live/session.h"

#include "play/edits/edits.h"
#include "play/replayer.h"
#include "webgl/context/context.h"

#include <inttypes.h>

reel_status live_session_open(live_session *self, const live_session_desc *desc, reel_error *error) {
    *self = (live_session){.desc = *desc};
    watch_show_stage(watch_of_this_process, WATCH_OPENING_DRIVER, 1);
    reel_status status = replayer_open_backend(&self->resolver, &desc->options.replayer, error);
    if (status != REEL_OK) {
        return status;
    }
    self->table = self->resolver.table;
    live_replace_requests(&self->table);
    self->webgl = webgl_session_create(&self->table);
    if (!self->webgl) {
        return error_out_of_memory(error);
    }
    live_replace_handlers(self);
    return shader_edits_begin(self->webgl, desc->options.replayer.replace_shaders, false, error);
}

void live_session_close(live_session *self) {
    watch_show_stage(watch_of_this_process, WATCH_CLOSING_DRIVER, 0);
    shader_edits_end(self->webgl);
    webgl_session_destroy(self->webgl);
    resolver_close(&self->resolver);
    live_forget_canvases(self);
    map_free(&self->young);
    record_stream_free(&self->stream);
    bytes_free(&self->pixels);
    bytes_free(&self->amendment);
    bytes_free(&self->scratch);
}

/* A replay only allows such an error, since it cannot know whether the browser raised it. */
static void raise_optional_error(live_session *self) {
    reel_effect *effect = &self->webgl->effect;
    if (self->webgl->context && effect->optional_error && !effect->error) {
        self->webgl->context->errors.optional = 0;
        context_note_errors(self->webgl->context, &(reel_effect){.error = effect->optional_error});
    }
}

static reel_status run_call(live_session *self, const reel_record *call, reel_error *error) {
    webgl_session *webgl = self->webgl;
    uint32_t flags = call->function->flags;
    uint32_t new_id = flags & REEL_FLAG_CREATE ? (uint32_t)call->result.integer : 0;
    if (webgl_execute(webgl, call->function, call->args, new_id) != REEL_OK) {
        return error_copy(error, &webgl->failure);
    }
    self->has_new_objects |= new_id != 0;
    /* The browser refused the source of an upload, or a draw was left out. */
    if (flags & (REEL_FLAG_UPLOAD | REEL_FLAG_DRAW) && !webgl->effect.drew) {
        raise_optional_error(self);
    }
    if (flags & (REEL_FLAG_DRAW | REEL_FLAG_CLEAR | REEL_FLAG_PAINTS) && !webgl->effect.error &&
        !webgl->context->draw_framebuffer && self->painted != webgl->context->id) {
        live_mark_painted(self);
    }
    return REEL_OK;
}

static reel_status run_asked_call(live_session *self, const reel_record *record, reel_error *error) {
    reel_record call = *record;
    self->is_asked = false;
    live_restore_array(self, &call);
    reel_status status = run_call(self, &call, error);
    return status == REEL_OK ? live_answer(self, &call, error) : status;
}

static reel_status run_event(live_session *self, const reel_record *event, reel_error *error) {
    webgl_session *webgl = self->webgl;
    switch (event->function->opcode) {
    case REEL_OP_createContext:
        return live_create_context(self, event, error);
    case REEL_OP_errors:
        raise_optional_error(self);
        return REEL_OK;
    case REEL_OP_endFrame:
        live_end_frame(self);
        return event->frame + 1 == self->desc.options.frames ? REEL_END : REEL_OK;
    case REEL_OP_present:
        return live_present(self, event, error);
    case REEL_OP_release:
        self->has_new_objects = true;
        live_forget_canvas(self, (uint32_t)event->args[0].integer);
        break;
    case REEL_OP_contextRestored:
    case REEL_OP_resize:
        if (live_check_size(self, event->args, error) != REEL_OK) {
            return REEL_ERROR_LIMIT;
        }
        if (event->function->opcode == REEL_OP_contextRestored) {
            live_forget_canvas(self, event->context);
        }
        break;
    default:
        break;
    }
    webgl_execute(webgl, event->function, event->args, 0);
    return error_copy(error, &webgl->failure);
}

static void show_place(const live_session *self) {
    if (self->desc.reached) {
        *self->desc.reached = self->stream.record_end;
    }
}

static reel_status run_record(void *user, const reel_record *record, reel_error *error) {
    live_session *self = user;
    watch_show_record(watch_of_this_process, record);
    show_place(self);
    reel_status status = record->function->flags & REEL_FLAG_EVENT ? run_event(self, record, error)
                         : self->is_asked                          ? run_asked_call(self, record, error)
                                                                   : run_call(self, record, error);
    if (status > REEL_END) {
        reel_error_prefix(error, "frame %" PRIu64 ", call %" PRIu64 " (%s)", record->frame, record->call,
                          record->function->name);
    }
    return status;
}

static reel_status run_signal(void *user, const record_header *header, const uint32_t *body,
                              reel_error *error) {
    live_session *self = user;
    watch_show_life(watch_of_this_process);
    show_place(self);
    if (header->opcode == SIGNAL_ASK) {
        self->is_asked = true;
        self->room = header->body_words > 0 ? body[0] : 0;
    } else if (header->opcode == SIGNAL_PING) {
        live_answer_value(self, (answer_header){0}, (reel_value){0});
    } else if (header->opcode == SIGNAL_PICTURE) {
        live_answer_picture(self);
    } else if (header->opcode == SIGNAL_NEW_TASK) {
        map_free(&self->young);
    }
    return error_copy(error, &self->webgl->failure);
}

reel_status live_session_feed(live_session *self, const void *data, size_t size, reel_error *error) {
    self->stream.unknown = run_signal;
    reel_status status = record_stream_feed(&self->stream, data, size, &(reel_sink){self, run_record}, error);
    if (status == REEL_OK && self->stream.record_end > self->reported) {
        live_reply(self, REPLY_PROGRESS, (struct iovec){0}, (struct iovec){0});
    }
    return status == REEL_OK && self->is_unheard ? REEL_END : status;
}
