/* The lives of contexts and objects, and what one call carries from a read to a write. */
#include "diff/track/tracker.h"

#include <stdlib.h>

void *tracker_entry(webgl_context *context, map *entries, const void *key, size_t size) {
    void *entry = map_get(entries, (uintptr_t)key);
    if (entry) {
        return entry;
    }
    entry = calloc(1, size);
    if (!entry || !map_put(entries, (uintptr_t)key, entry)) {
        free(entry);
        webgl_out_of_memory(context);
        return NULL;
    }
    return entry;
}

/* Two builds are often recorded on two machines, and what those chose is no change in the game. */
static void share_choices(machine_choices *machine, webgl_context *context) {
    webgl_profile *profile = &context->profile;
    if (!machine->are_made) {
        *machine = (machine_choices){true, *profile};
    }
    memcpy(profile->line_width, machine->profile.line_width, sizeof profile->line_width);
    memcpy(profile->point_size, machine->profile.point_size, sizeof profile->point_size);
    profile->clips_points = machine->profile.clips_points;
    profile->mediump_is_highp = machine->profile.mediump_is_highp;
    profile->clears_invalidated = machine->profile.clears_invalidated;
    profile->shortens_blits = machine->profile.shortens_blits;
    uint32_t *samples = &context->drawing_buffer.samples;
    if (*samples) {
        machine->canvas_samples = machine->canvas_samples ? machine->canvas_samples : *samples;
        *samples = machine->canvas_samples;
    }
}

static void create_context(void *user, webgl_context *context) {
    tracker *self = tracker_of(context);
    share_choices(self->machine, context);
    self->below->create_context(user, context);
}

static void destroy_context(webgl_context *context) {
    tracker *self = tracker_of(context);
    tracked_image *canvas = map_remove(&self->images, (uintptr_t)context);
    if (canvas) {
        map_remove(&self->canvases, canvas->rank);
        tracked_image_free(canvas);
    }
    self->below->destroy_context(context);
}

static void destroy_object(webgl_context *context, webgl_object *object) {
    tracker *self = tracker_of(context);
    tracked_buffer_free(map_remove(&self->buffers, (uintptr_t)object));
    tracked_image_free(map_remove(&self->images, (uintptr_t)object));
    self->below->destroy_object(context, object);
}

void tracker_install(tracker *self, webgl_session *session, machine_choices *machine) {
    *self = (tracker){
        .table = *session->backend, .below = session->backend, .session = session, .machine = machine};
    self->table.create_context = create_context;
    self->table.destroy_context = destroy_context;
    self->table.destroy_object = destroy_object;
    track_buffers(&self->table);
    track_images(&self->table);
    track_targets(&self->table);
    track_transfers(&self->table);
    session->backend = &self->table;
}

void tracker_remove(tracker *self) {
    if (!self->session) {
        return;
    }
    self->session->backend = self->below;
    size_t cursor = 0;
    for (const map_entry *entry; (entry = map_next(&self->buffers, &cursor));) {
        tracked_buffer_free(entry->value);
    }
    cursor = 0;
    for (const map_entry *entry; (entry = map_next(&self->images, &cursor));) {
        tracked_image_free(entry->value);
    }
    map_free(&self->buffers);
    map_free(&self->images);
    map_free(&self->canvases);
    free(self->vertex_hashes);
    bytes_free(&self->scratch);
    step_log_free(&self->log);
}

void tracker_begin_frame(tracker *self, bool draws, bool keeps_facts) {
    self->draws = draws;
    self->frame_draws = 0;
    step_log_restart(&self->log, keeps_facts);
}

void tracker_before_record(tracker *self, const reel_record *record) {
    self->record = record;
    self->carried.need_count = 0;
    self->session->lists_access = record->function->flags & REEL_FLAG_DRAW; /* For ACCESS_PAINT. */
}

void tracker_after_record(tracker *self) {
    if (self->record->function->flags & REEL_FLAG_DRAW) {
        if (self->session->effect.error) {
            note_failed_draw(self);
        }
        self->frame_draws++;
    }
}

content tracker_upload(const tracker *self, uint64_t hash) {
    content upload = {.hash = hash, .frame = self->record->frame, .call = self->record->call};
    if (content_is_drawn(&self->carried)) {
        content_take(&upload, &self->carried);
    }
    return upload;
}

/* Without a driver the data is zeros, so the hash takes in all that decides which part goes where. */
void tracker_carry(tracker *self, const content *read) {
    const reel_record *record = self->record;
    const api_settings *settings = &self->session->context->settings;
    uint64_t hash = 0;
    for (size_t i = 0; i < record->function->parameter_count; i++) {
        hash = HASH(hash, record->args[i].type == REEL_TYPE_INTEGER ? record->args[i].integer : 0);
    }
    for (api_setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (api_setting_is_used(settings, setting, API_FOR_PACK | API_FOR_UNPACK)) {
            hash = hash_data(hash, api_setting_words(settings, setting), api_setting_size(setting));
        }
    }
    self->carried = *read;
    self->carried.hash = HASH(hash, read->hash);
}
