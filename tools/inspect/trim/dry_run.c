/* The first pass of a trim: runs the trace without GL, and logs what each record reads and changes. */
#include "inspect/trim/chosen_draws.h"
#include "inspect/trim/passes.h"
#include "inspect/trim/pending_errors.h"
#include "play/replayer.h"

#include <glreel/play.h>

#include <sys/param.h>

typedef struct logger {
    const reel_trim_desc *desc;
    trim_goal goal;
    dry_run *found;
    reel_replayer *replayer;
    webgl_session *session;
    pending_errors errors;
    target_claims claims;
    uint64_t frames_read; /* For TRIM_FOR_STATE: one more than the last frame that read all contents. */

    /* For stored contents. */
    trim_storage *storage;
    size_t next_contents;
    const reel_record *frame_end; /* That they come after. */
    reel_error failure;
} logger;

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

/* Either box will do as a bound. Points and lines may be drawn outside the viewport, and captures lie in no
 * box. */
static webgl_rectangle reach_of(const webgl_context *context, uint32_t mode) {
    const api_settings *settings = &context->settings;
    surface target = color_surface(context, context->draw_framebuffer);
    const int32_t *boxes[] = {
        settings->scissor_test ? settings->scissor : NULL,
        mode >= GL_TRIANGLES && settings->polygon_mode == GL_FILL_WEBGL ? settings->viewport : NULL,
    };
    for (size_t i = 0; i < COUNT_OF(boxes) && !webgl_is_capturing(context->feedback); i++) {
        const int32_t *box = boxes[i];
        if (box && !rectangle_covers((webgl_rectangle){box[0], box[1], box[2], box[3]}, target.width,
                                     target.height)) {
            return (webgl_rectangle){box[0], box[1], box[2], box[3]};
        }
    }
    return (webgl_rectangle){0, 0, INT32_MAX, INT32_MAX};
}

static log_entry entry_of(webgl_session *session, const reel_record *record) {
    const reel_function *function = record->function;
    webgl_access *access = &session->access;
    bool is_draw = function->flags & REEL_FLAG_DRAW;
    uint32_t program = is_draw && !session->context->is_lost ? webgl_id(session->context->program) : 0;
    if (program) {
        webgl_rectangle reach = reach_of(session->context, (uint32_t)record->args[0].integer);
        access->slots.failed |= !bytes_append(&access->areas, &reach, sizeof reach);
    }
    return (log_entry){
        .slots = BYTES_ITEMS(&access->slots, slot_access),
        .areas = BYTES_ITEMS(&access->areas, webgl_rectangle),
        .slot_count = (uint32_t)BYTES_COUNT(&access->slots, slot_access),
        .area_count = (uint32_t)BYTES_COUNT(&access->areas, webgl_rectangle),
        .program = program,
        .is_draw = is_draw || function->opcode == REEL_OP_standIn,
        .ends_frame = function->opcode == REEL_OP_endFrame,
    };
}

/* Logs a call that restores contents as if the trace had it. One that fails changes nothing, so it is not
 * kept. */
static bool log_addition(void *user, const reel_record *call) {
    logger *self = user;
    webgl_session *session = self->session;
    const webgl_errors errors = session->context->errors;
    addition added = {self->found->log.count, *call};
    added.record.call = self->frame_end->call;
    added.record.frame = self->frame_end->frame;
    added.record.context = session->context->id;
    if (self->failure.status != REEL_OK ||
        reel_replayer_execute(self->replayer, &added.record, NULL, &self->failure) != REEL_OK) {
        return false;
    }
    session->context->errors = errors;
    log_entry entry = entry_of(session, call);
    /* Its one draw is known to cover its target. */
    for (uint32_t i = 0; i < entry.slot_count; i++) {
        slot_access *slot = &BYTES_ITEMS(&session->access.slots, slot_access)[i];
        slot->mode = slot->mode == ACCESS_PAINT ? ACCESS_WRITE : slot->mode;
    }
    /* An upload weighs as a draw does, so that a selection rather proves that it is not needed. */
    entry.is_draw |= call->function->flags & REEL_FLAG_UPLOAD;
    bool is_added =
        !session->access.slots.failed && bytes_append(&self->storage->additions, &added, sizeof added);
    self->failure.status = is_added ? access_log_add(&self->found->log, &entry, &self->failure)
                                    : error_out_of_memory(&self->failure);
    return !session->effect.error;
}

static reel_status log_contents(logger *self, const reel_record *frame_end, reel_error *error) {
    const bytes *contents = &self->storage->contents;
    uint32_t current = self->session->context ? self->session->context->id : 0;
    self->frame_end = frame_end;
    for (; self->next_contents < BYTES_COUNT(contents, stored_contents); self->next_contents++) {
        const stored_contents *stored = &BYTES_ITEMS(contents, stored_contents)[self->next_contents];
        if (stored->place.frame != frame_end->frame + 1) {
            break;
        }
        webgl_context *context = webgl_use_context(self->session, stored->context);
        if (context && !context->is_lost) {
            contents_restore(&(restorer){context, &self->storage->last_id, log_addition, self}, stored);
        }
    }
    webgl_use_context(self->session, current);
    return error_copy(error, &self->failure);
}

/* Adds to the last call's account that it reads all that drawing has left in objects and canvases. */
static void read_all_contents(webgl_session *session) {
    const map *const owners[] = {&session->objects, &session->contexts};
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        size_t cursor = 0;
        for (const map_entry *owner; (owner = map_next(owners[i], &cursor));) {
            access_add(&session->access, ACCESS_READ, (uint32_t)owner->key, SLOT_CONTENT, SLOT_EVERY);
            access_add(&session->access, ACCESS_READ, (uint32_t)owner->key, SLOT_RESULT, 0);
        }
    }
}

static reel_status log_record(void *user, const reel_record *record, const reel_effect *effect,
                              reel_error *error) {
    logger *self = user;
    const reel_function *function = record->function;
    dry_run *found = self->found;
    bool is_wanted = is_wanted_in_itself(self->desc, record);
    if (is_wanted && self->goal == TRIM_FOR_STATE && self->frames_read != record->frame + 1) {
        self->frames_read = record->frame + 1;
        read_all_contents(self->session);
    }
    log_entry entry = entry_of(self->session, record);
    entry.is_wanted = is_wanted;
    entry.is_seen = is_wanted && entry.is_draw && self->goal != TRIM_FOR_FRAMES;
    if (self->desc->drop_redundant && effect->redundant && !effect->error && !effect->optional_error) {
        found->redundant_calls += entry.is_wanted;
        entry = (log_entry){0};
    }
    found->wanted_draws += entry.is_draw && entry.is_wanted;
    if (function->flags & REEL_FLAG_CREATE || function->opcode == REEL_OP_createContext) {
        found->last_id = MAX(found->last_id, MAX((uint32_t)record->result.integer, record->context));
    }
    if (self->session->access.slots.failed || (self->desc->draws && !keep_to_chosen_draws(self, &entry)) ||
        !pending_errors_follow(&self->errors, self->session, record, &entry.is_wanted)) {
        return error_out_of_memory(error);
    }
    reel_status status = access_log_add(&found->log, &entry, error);
    return status == REEL_OK && entry.ends_frame && self->storage ? log_contents(self, record, error)
                                                                  : status;
}

reel_status trim_dry_run(const reel_trim_desc *desc, trim_goal goal, trim_storage *storage, dry_run *found,
                         reel_error *error) {
    *found = (dry_run){.log.has_chosen_draws = desc->draws != NULL};
    logger self = {desc, goal, found, .storage = storage};
    reel_status status = reel_replayer_create(&(reel_replayer_desc){.no_gl = true}, &self.replayer, error);
    if (status != REEL_OK) {
        return status;
    }
    self.session = self.replayer->session;
    self.session->lists_access = true;
    /* What a call reads and changes depends on no vertex or pixel, so the back end need not hear of those. */
    skip_drawing_in(&self.replayer->resolver.table);
    skip_buffer_updates_in(&self.replayer->resolver.table);
    reel_play_desc play = {
        .path = desc->path,
        .name = desc->path,
        .replayer = self.replayer,
        .frames = desc->frames,
        .user = &self,
        .after = log_record,
        .progress = desc->progress,
        .activity = "reading",
        .damage = &found->damage,
    };
    status = reel_play(&play, error);
    status = status == REEL_END ? REEL_OK : status;
    reel_replayer_destroy(self.replayer);
    pending_errors_free(&self.errors);
    map_free(&self.claims.owners);
    return status;
}
