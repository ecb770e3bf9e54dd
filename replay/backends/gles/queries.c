/* A page's queries. A timer is a pair of timestamps, which leaves GL's one running timer to measuring. */
#include "gles/context.h"

#include <stdlib.h>

/* A query's `own`. A name is 0 until it is used. */
typedef struct gles_query {
    GLuint name;
    GLuint start; /* Of a timer. */
} gles_query;

void gles_destroy_query(const gl_functions *gl, void *own) {
    const gles_query *query = own;
    gl->DeleteQueries(2, (GLuint[]){query->name, query->start});
    free(own);
}

/* NULL on a driver without timestamps, where nothing takes any time; and after stopping the replay. */
static gles_query *own_query(reel_gpu *gpu, reel_gpu_query *query) {
    if (!query->object.own && (query->target == GL_ANY_SAMPLES_PASSED || gl_of(gpu)->QueryCounter)) {
        query->object.own = gles_allocate(gpu, sizeof(gles_query));
    }
    return query->object.own;
}

static GLuint named(const reel_gpu *gpu, const reel_gpu_query *query, GLuint *name) {
    if (!*name) {
        gles_announce(gpu, &query->object);
        gl_of(gpu)->GenQueries(1, name);
    }
    return *name;
}

static void begin_query(reel_gpu *gpu, reel_gpu_query *query) {
    const gl_functions *gl = gl_of(gpu);
    gles_query *own = own_query(gpu, query);
    if (own && query->target == GL_ANY_SAMPLES_PASSED) {
        gl->BeginQuery(query->target, named(gpu, query, &own->name));
    } else if (own) {
        gl->QueryCounter(named(gpu, query, &own->start), GL_TIMESTAMP_EXT);
    }
}

static void end_query(reel_gpu *gpu, reel_gpu_query *query) {
    const gl_functions *gl = gl_of(gpu);
    gles_query *own = own_query(gpu, query);
    if (own && query->target == GL_ANY_SAMPLES_PASSED) {
        gl->EndQuery(query->target);
    } else if (own) {
        gl->QueryCounter(named(gpu, query, &own->name), GL_TIMESTAMP_EXT);
    }
}

static bool read_query(reel_gpu *gpu, reel_gpu_query *query, bool wait, uint64_t *result) {
    const gl_functions *gl = gl_of(gpu);
    const gles_query *own = query->object.own;
    GLuint is_available = true;
    if (own && !wait) {
        gl->GetQueryObjectuiv(own->name, GL_QUERY_RESULT_AVAILABLE, &is_available);
    }
    if (!own || !is_available) {
        return is_available;
    }
    if (query->target == GL_ANY_SAMPLES_PASSED) {
        GLuint has_passed = 0;
        gl->GetQueryObjectuiv(own->name, GL_QUERY_RESULT, &has_passed);
        *result = has_passed != 0;
        return true;
    }
    GLuint64 start = 0;
    GLuint64 end = 0;
    gl->GetQueryObjectui64v(own->name, GL_QUERY_RESULT, &end);
    if (own->start) {
        gl->GetQueryObjectui64v(own->start, GL_QUERY_RESULT, &start);
    }
    *result = end - start;
    return true;
}

const reel_backend_queries gles_queries = {begin_query, end_query, read_query};
