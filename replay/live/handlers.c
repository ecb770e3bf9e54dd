/*
 * Where a replay follows the browser or stops, a running page needs a choice of the implementation's own.
 * These stand in front of its handlers.
 */
#include "live/session.h"

#include "resolve/program.h"
#include "webgl/context/queries.h"
#include "webgl/programs/programs.h"

static live_session *session_of(const webgl_context *context) {
    return context->session->user;
}

static void run_own_handler(webgl_call *call) {
    session_of(call->context)->own_handlers[call->function->opcode](call);
}

/* What the back end cannot draw to is unsupported, so that the page can try something else. */
static bool attach(webgl_context *context, const webgl_framebuffer *framebuffer) {
    if (!session_of(context)->resolver.table.attach(context, framebuffer)) {
        ((webgl_framebuffer *)framebuffer)->status = GL_FRAMEBUFFER_UNSUPPORTED;
    }
    return true;
}

void live_replace_requests(webgl_backend *table) {
    table->attach = attach;
}

/* A program that the back end cannot run does not link, as on any GPU. */
static void link_program(webgl_call *call) {
    run_own_handler(call);
    webgl_program *program = webgl_find(call->context->session, arg_uint(call, 0), REEL_KIND_PROGRAM);
    const resolved_program *linked =
        program && program->executable && !has_failed(call) ? program->executable->native : NULL;
    if (linked && linked->obstacle) {
        live_warn(session_of(call->context), linked->obstacle);
        program->log.size = 0;
        bytes_puts(&program->log, linked->obstacle);
        executable_free(call->context, program->executable);
        program->executable = NULL;
    }
}

static void get_parameter(webgl_call *call) {
    run_own_handler(call);
    if (arg_uint(call, 0) == GL_UNMASKED_RENDERER_WEBGL && !has_failed(call)) {
        answer_text(call, REEL_TYPE_STRING, "glreel (%s)", session_of(call->context)->resolver.device.name);
    }
}

/* WebGL 2, 5.38 and 5.40: a result stays unavailable until the page returns to the browser. */
static void mark_young(const webgl_call *call, uint32_t id) {
    live_session *self = session_of(call->context);
    if (webgl_find(self->webgl, id, REEL_KIND_QUERY) || webgl_find(self->webgl, id, REEL_KIND_SYNC)) {
        require_memory(call->context, map_put(&self->young, id, self));
    }
}

static bool is_old(const webgl_call *call) {
    return !map_get(&session_of(call->context)->young, arg_uint(call, 0));
}

static void fence_sync(webgl_call *call) {
    run_own_handler(call);
    mark_young(call, call->new_id);
}

static void end_query(webgl_call *call) {
    mark_young(call, webgl_id(call->context->query));
    mark_young(call, webgl_id(call->context->occlusion_query));
    mark_young(call, webgl_id(call->context->feedback_query));
    run_own_handler(call);
}

static void query_counter(webgl_call *call) {
    mark_young(call, arg_uint(call, 0));
    run_own_handler(call);
}

static void ask_sync(webgl_call *call) {
    sync_answer(call, is_old(call));
}

/* It waits for the result, since that may not arrive in the middle of a task either. */
static void get_query_parameter(webgl_call *call) {
    query_answer(call, false);
    const webgl_query *query = webgl_find(call->context->session, arg_uint(call, 0), REEL_KIND_QUERY);
    if (has_failed(call) || !query || !is_old(call)) {
        return;
    }
    uint64_t result;
    if (query->target != GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN) {
        backend_of(call->context)->read_query(call->context, query, true, &result);
    }
    query_answer(call, true);
}

void live_replace_handlers(live_session *self) {
    static const webgl_handler_row rows[] = {
        {REEL_OP_clientWaitSync, ask_sync},
        {REEL_OP_endQuery, end_query},
        {REEL_OP_endQueryEXT, end_query},
        {REEL_OP_fenceSync, fence_sync},
        {REEL_OP_getParameter, get_parameter},
        {REEL_OP_getQueryObjectEXT, get_query_parameter},
        {REEL_OP_getQueryParameter, get_query_parameter},
        {REEL_OP_getSyncParameter, ask_sync},
        {REEL_OP_linkProgram, link_program},
        {REEL_OP_queryCounterEXT, query_counter},
        {REEL_OP_queryCounterEXT_webgl2, query_counter},
    };
    self->webgl->user = self;
    memcpy(self->own_handlers, self->webgl->handlers, sizeof self->own_handlers);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        self->webgl->handlers[rows[i].opcode] = rows[i].handle;
    }
}
