/* Hands each record to the WebGL implementation, without its result. */
#include "recorded/follower.h"

#include "base/json_reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

webgl_session *recorded_session_create(const webgl_backend *backend) {
    static const webgl_handler_row *const tables[] = {recorded_block_handlers, recorded_choice_handlers,
                                                      recorded_reflection_handlers};
    follower *self = calloc(1, sizeof *self);
    webgl_session *session = self ? webgl_session_create(backend) : NULL;
    if (!session) {
        free(self);
        return NULL;
    }
    session->user = self;
    memcpy(self->own_handlers, session->handlers, sizeof self->own_handlers);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const webgl_handler_row *row = tables[i]; row->handle; row++) {
            session->handlers[row->opcode] = row->handle;
        }
    }
    return session;
}

void recorded_session_destroy(webgl_session *session) {
    if (!session) {
        return;
    }
    follower *self = session->user;
    webgl_session_destroy(session);
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&self->infos, &cursor));) {
        cJSON_Delete(entry->value);
    }
    map_free(&self->infos);
    free(self);
}

void recorded_prove_activity(webgl_session *session) {
    ((follower *)session->user)->proves_activity = true;
}

const cJSON *recorded_context_info(const webgl_context *context) {
    return map_get(&follower_of(context)->infos, context->id);
}

static reel_status create_context(webgl_session *session, const reel_value *args) {
    follower *self = session->user;
    cJSON *info = json_parse(args[3].data, args[3].size);
    webgl_profile profile = profile_from_info(info);
    webgl_context_desc desc = context_desc_from_info(info);
    desc.id = (uint32_t)args[0].integer;
    desc.width = args[1].integer;
    desc.height = args[2].integer;
    if (webgl_create_context(session, &profile, &desc) != REEL_OK) {
        cJSON_Delete(info);
    } else if (info && !map_put(&self->infos, desc.id, info)) {
        cJSON_Delete(info);
        error_out_of_memory(&session->failure);
    }
    return session->failure.status;
}

/* Kept out of line, like the next, since every call passes them by. */
__attribute__((noinline)) static reel_status run_event(webgl_session *session, const reel_record *record) {
    follower *self = session->user;
    uint32_t id = (uint32_t)record->args[0].integer;
    if (record->function->opcode == REEL_OP_createContext) {
        return create_context(session, record->args);
    }
    if (record->function->opcode == REEL_OP_release && map_get(&self->infos, id)) {
        cJSON_Delete(map_get(&self->infos, id));
        map_remove(&self->infos, id);
    }
    return webgl_execute(session, record->function, record->args, 0);
}

__attribute__((noinline)) static reel_status fail_at(webgl_session *session, const reel_record *record,
                                                     reel_error *error) {
    reel_error_prefix(&session->failure, "frame %" PRIu64 ", call %" PRIu64 " (%s)", record->frame,
                      record->call, record->function->name);
    return error_copy(error, &session->failure);
}

reel_status recorded_execute(webgl_session *session, const reel_record *record, reel_error *error) {
    const reel_function *function = record->function;
    if (session->failure.status != REEL_OK) {
        return error_copy(error, &session->failure);
    }
    ((follower *)session->user)->result = &record->result;
    uint32_t new_id = function->flags & REEL_FLAG_CREATE ? (uint32_t)record->result.integer : 0;
    reel_status status = function->flags & REEL_FLAG_EVENT
                             ? run_event(session, record)
                             : webgl_execute(session, function, record->args, new_id);
    if (session->freedom != FREEDOM_NONE) {
        follow_freedom(session, record);
    }
    return status == REEL_OK ? REEL_OK : fail_at(session, record, error);
}
