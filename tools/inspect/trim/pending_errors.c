/* Remembers which calls raised the errors that are pending. */
#include "inspect/trim/pending_errors.h"

enum {
    ERROR_KINDS = 8 /* The bits of a webgl_errors set. */
};

/*
 * Where a context's pending errors came from. A call that failed is kept only in a chosen frame, so getError
 * is kept exactly when it takes an error from such a call, or finds nothing that another call left.
 */
typedef struct error_origins {
    uint32_t chosen[ERROR_KINDS];
    bool elsewhere[ERROR_KINDS];
} error_origins;

static error_origins *origins_of(pending_errors *self, uint32_t context) {
    error_origins *origins = map_get(&self->origins, context);
    if (!origins) {
        origins = arena_alloc(&self->pool, sizeof *origins);
        if (origins && !map_put(&self->origins, context, origins)) {
            return NULL;
        }
    }
    return origins;
}

static void note_raised(error_origins *origins, uint32_t error, bool is_chosen) {
    uint32_t kind = error - GL_INVALID_ENUM;
    if (kind < ERROR_KINDS) {
        origins->chosen[kind] += is_chosen;
        origins->elsewhere[kind] |= !is_chosen;
    }
}

static bool is_get_error_wanted(error_origins *origins, const webgl_session *session, bool is_chosen) {
    uint32_t taken = (uint32_t)session->effect.result.integer - GL_INVALID_ENUM;
    bool is_wanted = is_chosen;
    if (taken < ERROR_KINDS && origins->chosen[taken]) {
        origins->chosen[taken]--;
        is_wanted = true;
    } else if (taken < ERROR_KINDS && origins->elsewhere[taken]) {
        is_wanted = false;
    }
    const webgl_errors *left = &session->context->errors;
    for (uint32_t kind = 0; kind < ERROR_KINDS; kind++) {
        if (!((left->pending | left->repeated | left->optional) >> kind & 1)) {
            origins->chosen[kind] = 0;
            origins->elsewhere[kind] = false;
        }
    }
    return is_wanted;
}

bool pending_errors_follow(pending_errors *self, const webgl_session *session, const reel_record *record,
                           bool *is_wanted) {
    const reel_effect *effect = &session->effect;
    bool is_get_error = record->function->opcode == REEL_OP_getError;
    if (!session->context || !(is_get_error || effect->error || effect->optional_error)) {
        return true;
    }
    error_origins *origins = origins_of(self, session->context->id);
    if (!origins) {
        return false;
    }
    if (is_get_error) {
        *is_wanted = is_get_error_wanted(origins, session, *is_wanted);
    } else {
        note_raised(origins, effect->error, *is_wanted);
        note_raised(origins, effect->optional_error, *is_wanted);
    }
    return true;
}

void pending_errors_free(pending_errors *self) {
    map_free(&self->origins);
    arena_free(&self->pool);
}
