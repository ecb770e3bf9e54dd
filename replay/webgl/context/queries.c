/* Query objects: ES 3.0, 2.14, and the timer extensions. The back end measures time and occlusion. */
#include "webgl/context/queries.h"

#include "webgl/context/objects.h"

static void create_query(webgl_call *call) {
    object_create(call, REEL_KIND_QUERY);
}

/* Where a query of that target is while it runs. BINDING_COUNT when the context has no such target. */
static webgl_binding binding_of(const webgl_context *context, uint32_t target) {
    switch (target) {
    case GL_TIME_ELAPSED_EXT:
        return webgl_has_timers(context) ? BINDING_QUERY : BINDING_COUNT;
    case GL_ANY_SAMPLES_PASSED:
    case GL_ANY_SAMPLES_PASSED_CONSERVATIVE:
        return webgl_is_2(context) ? BINDING_OCCLUSION_QUERY : BINDING_COUNT;
    case GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN:
        return webgl_is_2(context) ? BINDING_FEEDBACK_QUERY : BINDING_COUNT;
    default:
        return BINDING_COUNT;
    }
}

/* The query that runs with exactly this target, or NULL. */
static webgl_query *running_query(const webgl_context *context, uint32_t target) {
    webgl_binding binding = binding_of(context, target);
    if (binding == BINDING_COUNT) {
        return NULL;
    }
    note_binding(context, ACCESS_READ, binding);
    webgl_query *query = (webgl_query *)context->bound[binding];
    return query && query->target == target ? query : NULL;
}

static bool require_target(const webgl_call *call, bool is_right) {
    return require_enum(call, is_right, "not this call's target");
}

static bool require_same_target(const webgl_call *call, const webgl_query *query, uint32_t target) {
    return require_state(call, !query->target || query->target == target,
                         "the query was used with another target");
}

static void start(const webgl_context *context, webgl_query *query, uint32_t target) {
    note_first_binding(context, query);
    note_write(context, query->object.id, SLOT_READY, 0);
    note_write(context, query->object.id, SLOT_RESULT, 0);
    query->object.was_bound = true;
    query->target = target;
    query->primitives = 0;
    query->is_ready = false;
}

static void begin_query(webgl_call *call) {
    webgl_context *context = call->context;
    uint32_t target = arg_uint(call, 0);
    webgl_binding binding = binding_of(context, target);
    /* It need not read the binding: whatever began a query before it brings its own end. */
    note_binding(context, ACCESS_WRITE, binding);
    webgl_query *query = arg_object(call, 1);
    if (!query || (webgl_is_2(context) && !require_same_target(call, query, target)) ||
        !require_target(call, binding != BINDING_COUNT) ||
        !require_state(call, !context->bound[binding], "a query is running") ||
        !require_same_target(call, query, target)) {
        return;
    }
    start(context, query, target);
    context->bound[binding] = &query->object;
    object_move_use(NULL, query);
    if (binding != BINDING_FEEDBACK_QUERY) {
        backend_of(context)->begin_query(context, query);
    }
}

static void query_counter(webgl_call *call) {
    webgl_query *query = arg_object(call, 0);
    if (query && require_target(call, arg_uint(call, 1) == GL_TIMESTAMP_EXT) &&
        require_same_target(call, query, GL_TIMESTAMP_EXT)) {
        start(call->context, query, GL_TIMESTAMP_EXT);
        backend_of(call->context)->end_query(call->context, query);
    }
}

void query_end(webgl_context *context, webgl_query *query) {
    webgl_binding binding = binding_of(context, query->target);
    if (binding == BINDING_COUNT || context->bound[binding] != &query->object) {
        return;
    }
    note_binding(context, ACCESS_READ, binding);
    note_binding(context, ACCESS_WRITE, binding);
    note_binding(context, ACCESS_END, binding);
    if (binding != BINDING_FEEDBACK_QUERY) {
        backend_of(context)->end_query(context, query);
    }
    context->bound[binding] = NULL;
    object_move_use(query, NULL);
}

static void end_query(webgl_call *call) {
    webgl_query *query = running_query(call->context, arg_uint(call, 0));
    if (require_target(call, binding_of(call->context, arg_uint(call, 0)) != BINDING_COUNT) &&
        require_state(call, query != NULL, "no query is running")) {
        query_end(call->context, query);
    }
}

static void get_query(webgl_call *call) {
    const webgl_context *context = call->context;
    uint32_t target = arg_uint(call, 0);
    uint32_t name = arg_uint(call, 1);
    bool is_timer =
        webgl_has_timers(context) && (target == GL_TIME_ELAPSED_EXT || target == GL_TIMESTAMP_EXT);
    if (!require_enum(call, is_timer || binding_of(context, target) != BINDING_COUNT, "not a query target")) {
        return;
    }
    if (name == GL_CURRENT_QUERY) {
        answer_object(call, running_query(context, target));
    } else if (require_enum(call, is_timer && name == GL_QUERY_COUNTER_BITS_EXT,
                            "not a query target's parameter")) {
        answer_freely(call, value_integer(64), FREEDOM_ANY);
    }
}

static bool read_result(webgl_context *context, const webgl_query *query, bool wait, uint64_t *result) {
    *result = query->primitives;
    return query->target == GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN ||
           backend_of(context)->read_query(context, query, wait, result);
}

static bool has_ended(const webgl_context *context, const webgl_query *query) {
    return query->target && running_query(context, query->target) != query;
}

static void answer_result(const webgl_call *call, const webgl_query *query) {
    uint64_t result = 0;
    bool is_time = query->target == GL_TIME_ELAPSED_EXT || query->target == GL_TIMESTAMP_EXT;
    if (query->is_ready) {
        note_read(call->context, query->object.id, SLOT_RESULT, 0);
        read_result(call->context, query, !is_time, &result);
    }
    if (is_time) {
        answer_freely(call, value_number((double)result), FREEDOM_ANY);
    } else if (!query->is_ready) {
        answer_allowed(call, value_integer(0));
    } else if (query->target == GL_ANY_SAMPLES_PASSED_CONSERVATIVE && result == 0) {
        answer_freely(call, value_integer(0), FREEDOM_ONE);
    } else {
        answer(call, value_integer((int64_t)result));
    }
    call->effect->is_drawn = binding_of(call->context, query->target) == BINDING_OCCLUSION_QUERY;
}

void query_answer(webgl_call *call, bool is_ready) {
    webgl_query *query = arg_object(call, 0);
    uint32_t name = arg_uint(call, 1);
    if (!query || !require_state(call, has_ended(call->context, query), "the query is unused or running") ||
        !require_enum(call, name == GL_QUERY_RESULT || name == GL_QUERY_RESULT_AVAILABLE,
                      "not a query's parameter")) {
        return;
    }
    learn_readiness(call->context, &query->object, &query->is_ready, is_ready);
    if (name == GL_QUERY_RESULT) {
        answer_result(call, query);
    } else {
        answer_allowed(call, value_bool(query->is_ready));
    }
}

static void get_query_parameter(webgl_call *call) {
    const webgl_query *query = arg_object(call, 0);
    uint64_t result;
    query_answer(call, query && has_ended(call->context, query) &&
                           read_result(call->context, query, false, &result));
}

const webgl_handler_row webgl_query_handlers[] = {
    {REEL_OP_beginQuery, begin_query},
    {REEL_OP_beginQueryEXT, begin_query},
    {REEL_OP_createQuery, create_query},
    {REEL_OP_createQueryEXT, create_query},
    {REEL_OP_endQuery, end_query},
    {REEL_OP_endQueryEXT, end_query},
    {REEL_OP_getQuery, get_query},
    {REEL_OP_getQueryEXT, get_query},
    {REEL_OP_getQueryObjectEXT, get_query_parameter},
    {REEL_OP_getQueryParameter, get_query_parameter},
    {REEL_OP_queryCounterEXT, query_counter},
    {REEL_OP_queryCounterEXT_webgl2, query_counter},
    {0},
};
