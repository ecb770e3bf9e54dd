/* Turns the slots that each call notes into the contents that really exist. */
#include "check/pair/walk.h"

#include "api/describe.h"
#include "base/arena.h"
#include "play/replayer.h"

#include <glreel/play.h>

#include <inttypes.h>
#include <sys/param.h>

enum {
    MOST_LAYERS = ACCESS_LAST_LAYER + 1 /* As many as have slots of their own. */
};

typedef struct walker {
    const walk_desc *desc;
    walk_step step;
    map histories;
    arena memory;
    bytes reads;
    bytes writes;
    bool reads_drawn;
    bool is_out_of_memory;
} walker;

static content_history *history_of(walker *self, content_name name) {
    content_history *history = map_get(&self->histories, content_key(name));
    if (history) {
        return history;
    }
    history = arena_alloc(&self->memory, sizeof *history);
    if (!history || !map_put(&self->histories, content_key(name), history)) {
        self->is_out_of_memory = true;
        return NULL;
    }
    history->name = name;
    return history;
}

static void note_use(walker *self, content_name name, access_mode mode) {
    content_history *history = content_exists(self->step.session, name) ? history_of(self, name) : NULL;
    if (!history) {
        return;
    }
    if (mode == ACCESS_READ) {
        self->reads_drawn |= history->is_drawn;
        bytes_append(&self->reads, (const void *)&history, sizeof(content_history *));
        return;
    }
    if (history->writes == 0 || history->last_write != self->step.place) {
        history->writes++;
        history->last_write = self->step.place;
        history->last_writer = self->step.record->function;
        bytes_append(&self->writes, (const void *)&history, sizeof(content_history *));
    }
    if (mode == ACCESS_WRITE) {
        history->last_replacement = self->step.place;
        history->replacing_write = history->writes;
        history->is_drawn = false;
    }
}

static void note_every_use(walker *self, uint32_t owner, access_mode mode) {
    const webgl_texture *texture = webgl_find(self->step.session, owner, REEL_KIND_TEXTURE);
    uint32_t levels = texture && texture->images ? WEBGL_MAX_LEVELS : 1;
    for (uint32_t level = 0; level < levels; level++) {
        uint32_t slices = levels > 1 ? MAX(texture->face_count, texture->images[0][level].depth) : 1;
        for (uint32_t slice = 0; slice < MIN(slices, MOST_LAYERS); slice++) {
            for (aspect part = 0; part < ASPECT_COUNT; part++) {
                note_use(self, (content_name){owner, slice, level, part}, mode);
            }
        }
    }
}

static void note_slot(walker *self, slot_access slot) {
    if (slot.kind != SLOT_CONTENT || slot.mode == ACCESS_END) {
        return;
    }
    if (slot.index == SLOT_EVERY) {
        note_every_use(self, slot.owner, slot.mode);
    } else {
        note_use(self, content_of_slot(slot), slot.mode);
    }
}

static reel_status visit_record(void *user, const reel_record *record, const reel_effect *effect,
                                reel_error *error) {
    (void)effect;
    walker *self = user;
    walk_step *step = &self->step;
    const bytes *slots = &step->session->access.slots;
    step->record = record;
    self->reads.size = self->writes.size = 0;
    self->reads_drawn = false;
    for (size_t i = 0; i < BYTES_COUNT(slots, slot_access); i++) {
        note_slot(self, BYTES_ITEMS(slots, slot_access)[i]);
    }
    if (self->is_out_of_memory || slots->failed || self->reads.failed || self->writes.failed) {
        return error_out_of_memory(error);
    }
    step->reads = BYTES_ITEMS(&self->reads, content_history *);
    step->read_count = BYTES_COUNT(&self->reads, content_history *);
    step->writes = BYTES_ITEMS(&self->writes, content_history *);
    step->write_count = BYTES_COUNT(&self->writes, content_history *);
    for (size_t i = 0; i < step->write_count; i++) {
        step->writes[i]->is_drawn |= self->reads_drawn || record->function->flags & REEL_FLAG_DRAW;
    }
    reel_status status = self->desc->visit(self->desc->user, step, error);
    step->place++;
    return status;
}

reel_status walk_trace(const walk_desc *desc, reel_error *error) {
    reel_replayer *replayer;
    reel_status status = reel_replayer_create(&(reel_replayer_desc){.no_gl = true}, &replayer, error);
    if (status != REEL_OK) {
        return status;
    }
    walker self = {desc, {.session = replayer->session}};
    replayer->session->lists_access = true;
    reel_play_desc play = {
        .path = desc->trace,
        .replayer = replayer,
        .user = &self,
        .after = visit_record,
        .progress = desc->progress,
        .activity = desc->activity,
        .damage = &(reel_error){0},
    };
    status = reel_play(&play, error);
    if (status == REEL_END && desc->finish && self.step.place > 0) {
        walk_step last = {self.step.place - 1, .session = replayer->session};
        status = desc->finish(desc->user, &last, error);
    }
    reel_replayer_destroy(replayer);
    map_free(&self.histories);
    arena_free(&self.memory);
    bytes_free(&self.reads);
    bytes_free(&self.writes);
    return status == REEL_END ? REEL_OK : status;
}

void walk_describe_call(bytes *out, const walk_step *step) {
    const webgl_context *context = step->session->context;
    describe_record(out, step->record, context && webgl_is_2(context) ? DESCRIBE_WEBGL2 : DESCRIBE_BRIEF);
}

void walk_describe_place(bytes *out, uint32_t opcode, uint64_t call, const char *call_text) {
    const reel_function *function = reel_function_by_opcode(opcode);
    if (function && function->flags & REEL_FLAG_EVENT) {
        bytes_printf(out, "the %s event before call %" PRIu64, function->name, call);
    } else {
        bytes_printf(out, "call %" PRIu64 ", %s", call, call_text);
    }
}
