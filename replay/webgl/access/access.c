/* The parts of the account that are the same for every call. */
#include "webgl/context/settings.h"

#include <sys/param.h>

void access_add(webgl_access *access, access_mode mode, uint32_t owner, slot_kind kind, uint32_t index) {
    slot_access slot = {owner, (uint16_t)index, (uint8_t)kind, (uint8_t)mode};
    bytes_append(&access->slots, &slot, sizeof slot);
}

/* A layer has the place that a face has in a cube map. */
void access_add_content(webgl_access *access, access_mode mode, surface target, aspect part,
                        webgl_rectangle area) {
    for (uint32_t layer = MIN(target.first_layer, ACCESS_LAST_LAYER);
         target.owner && layer <= MIN(target.last_layer, ACCESS_LAST_LAYER); layer++) {
        mode = layer == ACCESS_LAST_LAYER && mode != ACCESS_READ ? ACCESS_MODIFY : mode;
        access_add(access, mode, target.owner, SLOT_CONTENT,
                   (layer * WEBGL_MAX_LEVELS + target.image) * ASPECT_COUNT + part);
        if (mode == ACCESS_WRITE_AREA) {
            access->slots.failed |= !bytes_append(&access->areas, &area, sizeof area);
        }
    }
}

void note_arguments(const webgl_call *call) {
    const webgl_context *context = call->context;
    note_read(context, context->id, SLOT_LIFE, 0);
    for (size_t i = 0; i < call->function->parameter_count; i++) {
        uint32_t id = api_kind_is_object(call->function->parameters[i].kind) ? arg_uint(call, i) : 0;
        if (id) {
            const webgl_object *object = map_get(&context->session->objects, id);
            note_read(context, id, SLOT_LIFE, 0);
            if (!object || object->is_deleted) {
                note_read(context, id, SLOT_FATE, 0);
            }
        }
    }
    if (call->new_id) {
        note_write(context, call->new_id, SLOT_LIFE, 0);
    }
}

void note_setting(const webgl_context *context, api_setting setting) {
    note_read(context, context->id, setting_slot(setting), setting);
    if (context->has_buffer_settings && is_buffer_setting(setting)) {
        note_read(context, context->id, SLOT_BUFFER_SETTING, SLOT_EVERY);
    }
}

/* One draw buffer may blend while the first does not, and a second source is checked even when none does. */
static bool is_used(const webgl_context *context, api_setting setting, uint32_t users) {
    bool is_of_blending = is_buffer_setting(setting) || setting == SETTING_BLEND_COLOR;
    if (is_of_blending && users & API_FOR_DRAW &&
        (context->has_buffer_settings || webgl_has(context, API_WEBGL_blend_func_extended))) {
        return true;
    }
    return api_setting_is_used(&context->settings, setting, users);
}

void note_settings(const webgl_context *context, uint32_t users) {
    /* A draw reads every switch, which one slot can say. */
    api_setting first = users & API_FOR_DRAW ? SWITCH_COUNT : 0;
    if (first) {
        note_read(context, context->id, SLOT_SWITCH, SLOT_EVERY);
    }
    for (api_setting setting = first; is_noting(context) && setting < SETTING_COUNT; setting++) {
        if (is_used(context, setting, users)) {
            note_setting(context, setting);
        }
    }
}

void note_buffer_written(const webgl_context *context, const webgl_buffer *buffer, int64_t offset,
                         int64_t size) {
    note_read(context, buffer->object.id, SLOT_STORAGE, 0);
    note_area(context, (surface){buffer->object.id, 0, buffer->size, 1}, ASPECT_COLOR,
              (webgl_rectangle){(int32_t)offset, 0, (int32_t)size, 1});
}

void note_definition(const webgl_context *context, surface target, bool has_tests) {
    note_write(context, target.owner, SLOT_STORAGE, target.image);
    for (aspect part = 0; part < (has_tests ? ASPECT_COUNT : ASPECT_DEPTH); part++) {
        note_content(context, ACCESS_WRITE, target, part);
    }
}

void access_settle(webgl_session *session, const reel_function *function) {
    webgl_access *access = &session->access;
    const reel_effect *effect = &session->effect;
    bool is_doubtful = effect->missing || effect->optional_error;
    bool is_deletion = function->flags & REEL_FLAG_DELETE;
    slot_access *slots = BYTES_ITEMS(&access->slots, slot_access);
    size_t count = 0;
    for (size_t i = 0; i < BYTES_COUNT(&access->slots, slot_access); i++) {
        slot_access slot = slots[i];
        if (slot.mode == ACCESS_END) {
            bool lives_on = is_deletion && slot.kind == SLOT_LIFE && map_get(&session->objects, slot.owner);
            if (effect->error || lives_on) {
                continue;
            }
        } else if (effect->error) {
            slot.mode = ACCESS_READ;
        } else if (slot.mode != ACCESS_READ && effect->redundant) {
            continue;
        } else if (slot.mode != ACCESS_READ && is_doubtful) {
            slot.mode = ACCESS_MODIFY;
        }
        slots[count++] = slot;
    }
    access->slots.size = count * sizeof *slots;
}
