/* A GPU works in order, so a fence that is signaled, or a read that waited, vouches for all before it. */
#include "analysis/findings/stalls.h"

#include "analysis/counts.h"

static uint64_t time_of(const map *times, uint32_t id) {
    return (uintptr_t)map_get(times, id);
}

static bool raise_time(map *times, uint32_t id, uint64_t time) {
    return time <= time_of(times, id) || map_put(times, id, (void *)(uintptr_t)time);
}

static bool add_read(stall_finder *finder, const webgl_session *session, const reel_record *record,
                     finding_log *log) {
    const webgl_context *context = session->context;
    logged_finding found = {REEL_FINDING_STALLING_READ, .frame = record->frame, .call = record->call,
                            .amount = count_read_bytes(session, record)};
    uint64_t awaited = time_of(&finder->written, context->id);
    if (record->function->opcode == REEL_OP_getBufferSubData) {
        uint32_t buffer = webgl_id(buffer_at(context, (uint32_t)record->args[0].integer));
        found.subject = (finding_subject){REEL_KIND_BUFFER, buffer};
        awaited = time_of(&finder->written, buffer);
    } else {
        bound_image source = source_image(context, 0);
        found.subject = subject_of_image(&source);
    }
    if (found.amount == 0 || awaited <= time_of(&finder->finished, context->id)) {
        return true;
    }
    found.earlier_call = awaited - 1;
    if (log) {
        finding_log_add(log, &found);
    }
    return raise_time(&finder->finished, context->id, awaited);
}

static bool add_painting(stall_finder *finder, const webgl_context *context, const reel_record *record) {
    bool is_whole = raise_time(&finder->written, context->id, record->call + 1);
    bool captures = record->function->flags & REEL_FLAG_DRAW && webgl_is_capturing(context->feedback);
    for (uint32_t rest = captures ? context->feedback->range_mask : 0; rest; rest &= rest - 1) {
        const webgl_buffer *buffer = context->feedback->ranges[__builtin_ctz(rest)].buffer;
        is_whole &= raise_time(&finder->written, webgl_id(buffer), record->call + 1);
    }
    return is_whole;
}

static bool add_poll(stall_finder *finder, const webgl_session *session, uint32_t id) {
    const webgl_sync *sync = webgl_find(session, id, REEL_KIND_SYNC);
    return !sync || !sync->is_signaled ||
           raise_time(&finder->finished, session->context->id, time_of(&finder->written, id));
}

bool stalls_add(stall_finder *finder, const webgl_session *session, const reel_record *record,
                finding_log *log) {
    const webgl_context *context = session->context;
    uint32_t object = (uint32_t)record->args[0].integer;
    switch (record->function->opcode) {
    case REEL_OP_readPixels:
    case REEL_OP_getBufferSubData:
        return add_read(finder, session, record, log);
    case REEL_OP_readPixels_buffer:
    case REEL_OP_copyBufferSubData:
        return raise_time(&finder->written, webgl_id(written_buffer(context, record)), record->call + 1);
    case REEL_OP_fenceSync:
        return raise_time(&finder->written, (uint32_t)record->result.integer, record->call + 1);
    case REEL_OP_clientWaitSync:
    case REEL_OP_getSyncParameter:
        return add_poll(finder, session, object);
    case REEL_OP_finish:
        return raise_time(&finder->finished, context->id, record->call + 1);
    case REEL_OP_bufferData:
    case REEL_OP_bufferData_size:
        map_remove(&finder->written, webgl_id(written_buffer(context, record)));
        return true;
    case REEL_OP_deleteBuffer:
    case REEL_OP_deleteSync:
    case REEL_OP_release:
        map_remove(&finder->written, object);
        return true;
    default:
        return !session->effect.drew || add_painting(finder, context, record);
    }
}

void stalls_free(stall_finder *finder) {
    map_free(&finder->written);
    map_free(&finder->finished);
}
