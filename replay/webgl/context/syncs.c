/*
 * Fences (ES 3.0, 5.2). The back end never hears of them: whatever reads from it waits for the work before,
 * so a page cannot tell a fence that is signaled at once from one that was waited for.
 */
#include "webgl/context/objects.h"
#include "webgl/context/queries.h"

static void fence_sync(webgl_call *call) {
    if (require_enum(call, arg_uint(call, 0) == GL_SYNC_GPU_COMMANDS_COMPLETE,
                     "not SYNC_GPU_COMMANDS_COMPLETE") &&
        require_value(call, arg_uint(call, 1) == 0, "the flags are not 0")) {
        webgl_sync *sync = object_create(call, REEL_KIND_SYNC);
        if (sync) {
            sync->object.was_bound = true;
        }
    }
}

static void wait_sync(webgl_call *call) {
    if (arg_object(call, 0) && require_value(call, arg_uint(call, 1) == 0, "the flags are not 0")) {
        require_value(call, call->args[2].integer == -1, "the timeout is not TIMEOUT_IGNORED");
    }
}

static void answer_wait(webgl_call *call, webgl_sync *sync, bool is_signaled) {
    double longest = call->context->profile.numbers[NUMBER_CLIENT_WAIT];
    answer(call, value_integer(GL_WAIT_FAILED));
    if (!sync ||
        !require_state(call, (double)(uint64_t)call->args[2].integer <= longest, "the timeout is too long") ||
        !require_value(call, (arg_uint(call, 1) & ~(uint32_t)GL_SYNC_FLUSH_COMMANDS_BIT) == 0,
                       "the flags have an unknown bit")) {
        return;
    }
    learn_readiness(call->context, &sync->object, &sync->is_signaled, is_signaled);
    if (sync->is_signaled) {
        answer_freely(call, value_integer(GL_ALREADY_SIGNALED), FREEDOM_WAITED);
    } else {
        answer_allowed(call, value_integer(GL_TIMEOUT_EXPIRED));
    }
}

static void answer_parameter(webgl_call *call, webgl_sync *sync, bool is_signaled) {
    uint32_t name = arg_uint(call, 1);
    if (name == GL_SYNC_STATUS) {
        learn_readiness(call->context, &sync->object, &sync->is_signaled, is_signaled);
        answer_enum(call, sync->is_signaled ? GL_SIGNALED : GL_UNSIGNALED, REEL_GROUP_ENUM);
        call->effect->answer = REEL_ANSWER_ALLOWED;
    } else if (name == GL_OBJECT_TYPE || name == GL_SYNC_CONDITION) {
        answer_enum(call, name == GL_OBJECT_TYPE ? GL_SYNC_FENCE : GL_SYNC_GPU_COMMANDS_COMPLETE,
                    REEL_GROUP_ENUM);
    } else if (require_enum(call, name == GL_SYNC_FLAGS, "not a fence's parameter")) {
        answer(call, value_integer(0));
    }
}

void sync_answer(webgl_call *call, bool is_signaled) {
    webgl_sync *sync = arg_object(call, 0);
    if (call_is(call, REEL_OP_clientWaitSync)) {
        answer_wait(call, sync, is_signaled);
    } else if (sync) {
        answer_parameter(call, sync, is_signaled);
    }
}

static void ask_sync(webgl_call *call) {
    sync_answer(call, true);
}

const webgl_handler_row webgl_sync_handlers[] = {
    {REEL_OP_clientWaitSync, ask_sync},
    {REEL_OP_fenceSync, fence_sync},
    {REEL_OP_getSyncParameter, ask_sync},
    {REEL_OP_waitSync, wait_sync},
    {0},
};
