/* EXT_disjoint_timer_query. Times are the implementation's own, so only the objects and errors are kept. */
#include "webgl/objects.h"

static void create_query(webgl_call *call) {
    object_create(call, REEL_KIND_QUERY);
}

/* Checks the query at `index` for use with a target, and ties it to that target. */
static webgl_query *start_query(const webgl_call *call, size_t index, uint32_t target) {
    webgl_query *query = arg_object(call, index);
    if (!query || !require_enum(call, arg_uint(call, 1 - index) == target, "not this call's target") ||
        !require_state(call, target == GL_TIMESTAMP_EXT || !call->context->query, "a query is running") ||
        !require_state(call, !query->target || query->target == target,
                       "the query was used with another target")) {
        return NULL;
    }
    query->target = target;
    query->object.was_bound = true;
    return query;
}

static void begin_query(webgl_call *call) {
    webgl_query *query = start_query(call, 1, GL_TIME_ELAPSED_EXT);
    if (query) {
        call->context->query = query;
        object_move_use(NULL, query);
    }
}

static void query_counter(webgl_call *call) {
    start_query(call, 0, GL_TIMESTAMP_EXT);
}

static void end_query(webgl_call *call) {
    webgl_query *query = call->context->query;
    if (require_enum(call, arg_uint(call, 0) == GL_TIME_ELAPSED_EXT, "not this call's target") &&
        require_state(call, query != NULL, "no query is running")) {
        call->context->query = NULL;
        object_move_use(query, NULL);
    }
}

static void get_query(webgl_call *call) {
    uint32_t target = arg_uint(call, 0);
    uint32_t name = arg_uint(call, 1);
    if (!require_enum(call, target == GL_TIME_ELAPSED_EXT || target == GL_TIMESTAMP_EXT,
                      "not a query target")) {
        return;
    }
    if (name == GL_CURRENT_QUERY_EXT) {
        answer_object(call, target == GL_TIME_ELAPSED_EXT ? call->context->query : NULL);
    } else if (require_enum(call, name == GL_QUERY_COUNTER_BITS_EXT, "not a query target's parameter")) {
        answer_chosen(call, call->record->result);
    }
}

static void get_query_object(webgl_call *call) {
    const webgl_query *query = arg_object(call, 0);
    uint32_t name = arg_uint(call, 1);
    if (query &&
        require_state(call, query->target && query != call->context->query,
                      "the query is unused or running") &&
        require_enum(call, name == GL_QUERY_RESULT_EXT || name == GL_QUERY_RESULT_AVAILABLE_EXT,
                     "not a query's parameter")) {
        answer_chosen(call, call->record->result);
    }
}

const webgl_handler_row webgl_query_handlers[] = {
    {REEL_OP_beginQueryEXT, begin_query},
    {REEL_OP_createQueryEXT, create_query},
    {REEL_OP_endQueryEXT, end_query},
    {REEL_OP_getQueryEXT, get_query},
    {REEL_OP_getQueryObjectEXT, get_query_object},
    {REEL_OP_queryCounterEXT, query_counter},
    {0},
};
