/* A page's queries. A timer is a pair of timestamps, which leaves GL's one running timer to measuring. */
#include "gles/context.h"

static void take_timestamp(const gl_functions *gl, GLuint *name) {
    if (!gl->QueryCounter) {
        return;
    }
    if (!*name) {
        gl->GenQueries(1, name);
    }
    gl->QueryCounter(*name, GL_TIMESTAMP_EXT);
}

static bool is_timer(const webgl_query *query) {
    return query->target == GL_TIME_ELAPSED_EXT || query->target == GL_TIMESTAMP_EXT;
}

/* The exact test of occlusion is a conservative one too, and gives the same on every run. */
void gles_begin_query(webgl_context *context, webgl_query *query) {
    const gl_functions *gl = gl_of(context);
    if (is_timer(query)) {
        take_timestamp(gl, &query->native_start);
        return;
    }
    if (!query->object.native) {
        gl->GenQueries(1, &query->object.native);
    }
    gl->BeginQuery(GL_ANY_SAMPLES_PASSED, query->object.native);
}

void gles_end_query(webgl_context *context, webgl_query *query) {
    if (is_timer(query)) {
        take_timestamp(gl_of(context), &query->object.native);
    } else {
        gl_of(context)->EndQuery(GL_ANY_SAMPLES_PASSED);
    }
}

/* On a driver without timestamps, nothing takes any time. */
bool gles_read_query(webgl_context *context, const webgl_query *query, bool wait, uint64_t *result) {
    const gl_functions *gl = gl_of(context);
    GLuint is_available = true;
    GLuint64 start = 0;
    GLuint64 end = 0;
    if (query->object.native && !wait) {
        gl->GetQueryObjectuiv(query->object.native, GL_QUERY_RESULT_AVAILABLE, &is_available);
    }
    if (!is_timer(query) && is_available) {
        GLuint has_passed = 0;
        gl->GetQueryObjectuiv(query->object.native, GL_QUERY_RESULT, &has_passed);
        *result = has_passed != 0;
        return true;
    }
    if (query->object.native && is_available) {
        gl->GetQueryObjectui64v(query->object.native, GL_QUERY_RESULT, &end);
    }
    if (query->native_start && is_available) {
        gl->GetQueryObjectui64v(query->native_start, GL_QUERY_RESULT, &start);
    }
    *result = end - start;
    return is_available;
}
