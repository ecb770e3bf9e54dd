/* The first pass of a trim: runs the trace without GL, and logs what each record reads and changes. */
#include "base/arena.h"
#include "inspect/trim/chosen_draws.h"
#include "inspect/trim/passes.h"
#include "play/replayer.h"

#include <glreel/play.h>

#include <xxhash.h>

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

typedef struct logger {
    const reel_trim_desc *desc;
    dry_run *found;
    webgl_session *session;
    map origins; /* By context. */
    arena pool;
    target_claims claims;
} logger;

static error_origins *origins_of(logger *self, uint32_t context) {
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

/* False when out of memory. */
static bool follow_errors(logger *self, const reel_record *record, bool *is_wanted) {
    const reel_effect *effect = &self->session->effect;
    bool is_get_error = record->function->opcode == REEL_OP_getError;
    if (!self->session->context || !(is_get_error || effect->error || effect->optional_error)) {
        return true;
    }
    error_origins *origins = origins_of(self, self->session->context->id);
    if (!origins) {
        return false;
    }
    if (is_get_error) {
        *is_wanted = is_get_error_wanted(origins, self->session, *is_wanted);
    } else {
        note_raised(origins, effect->error, *is_wanted);
        note_raised(origins, effect->optional_error, *is_wanted);
    }
    return true;
}

static bool is_wanted_in_itself(const reel_trim_desc *desc, const reel_record *record) {
    switch (record->function->opcode) {
    case REEL_OP_page:
        return true;
    case REEL_OP_useContext: /* These are written where the kept records call for them. */
    case REEL_OP_errors:
    case REEL_OP_incomplete:
    case REEL_OP_release:
    case REEL_OP_unrecorded: /* Written at the end, whichever frame it is in. */
        return false;
    case REEL_OP_standIn:
    case REEL_OP_earlierPicture:
    case REEL_OP_canvasCopy: /* These three are about a picture of all the frame's draws. */
    case REEL_OP_digest:
    case REEL_OP_replayed:
        return !desc->draws && trim_is_chosen(desc, record);
    default:
        break;
    }
    uint32_t flags = record->function->flags;
    bool is_left_out = desc->draws && !(flags & REEL_FLAG_EVENT) &&
                       !(flags & REEL_FLAG_DRAW && reel_set_has(desc->draws, record->call));
    return !is_left_out && trim_is_chosen(desc, record);
}

/* Empties the entry of a draw that gives way to the chosen ones. False when out of memory. */
static bool keep_to_chosen_draws(logger *self, log_entry *entry) {
    bool is_other_draw = entry->is_draw && !entry->is_wanted;
    if (is_other_draw && (self->desc->drops_inputs || claims_exclude(&self->claims, entry))) {
        *entry = (log_entry){0};
    }
    /* A canvas that is shown is set aside for the draws before that, which the selection sees to. */
    return (entry->is_wanted && !entry->is_draw) || claims_follow(&self->claims, entry);
}

static uint64_t painter_of(const webgl_context *context, const log_entry *entry) {
    for (uint32_t i = 0; i < entry->slot_count; i++) {
        if (entry->slots[i].mode == ACCESS_PAINT) {
            return XXH3_64bits_withSeed(&entry->slots[i], sizeof entry->slots[i], webgl_id(context->program));
        }
    }
    return 0;
}

static reel_status log_record(void *user, const reel_record *record, const reel_effect *effect,
                              reel_error *error) {
    logger *self = user;
    const webgl_access *access = &self->session->access;
    log_entry entry = {
        .slots = BYTES_ITEMS(&access->slots, slot_access),
        .slot_count = (uint32_t)BYTES_COUNT(&access->slots, slot_access),
        .is_wanted = is_wanted_in_itself(self->desc, record),
        .is_draw = record->function->flags & REEL_FLAG_DRAW || record->function->opcode == REEL_OP_standIn,
        .areas = BYTES_ITEMS(&access->areas, webgl_rectangle),
    };
    if (entry.is_draw) {
        entry.painter = painter_of(self->session->context, &entry);
    }
    if (self->desc->drop_redundant && effect->redundant && !effect->error && !effect->optional_error) {
        self->found->redundant_calls += entry.is_wanted;
        entry = (log_entry){0};
    }
    self->found->wanted_draws += entry.is_draw && entry.is_wanted;
    if (access->slots.failed || (self->desc->draws && !keep_to_chosen_draws(self, &entry)) ||
        !follow_errors(self, record, &entry.is_wanted)) {
        return error_out_of_memory(error);
    }
    return access_log_add(&self->found->log, &entry, error);
}

reel_status trim_dry_run(const reel_trim_desc *desc, dry_run *found, reel_error *error) {
    *found = (dry_run){0};
    reel_replayer *replayer;
    reel_status status = reel_replayer_create(&(reel_replayer_desc){.no_gl = true}, &replayer, error);
    if (status != REEL_OK) {
        return status;
    }
    logger self = {.desc = desc, .found = found, .session = replayer->session};
    found->log.has_chosen_draws = desc->draws != NULL;
    self.session->lists_access = true;
    reel_play_desc play = {
        .path = desc->path,
        .name = desc->path,
        .replayer = replayer,
        .frames = desc->frames,
        .user = &self,
        .after = log_record,
        .progress = desc->progress,
        .activity = "reading",
        .damage = &found->damage,
    };
    status = reel_play(&play, error);
    reel_replayer_destroy(replayer);
    map_free(&self.origins);
    map_free(&self.claims.owners);
    arena_free(&self.pool);
    return status == REEL_END ? REEL_OK : status;
}
