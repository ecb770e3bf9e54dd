/* What the parts of the access account share. A record is not validated yet, so its arguments may be wrong.
 */
#ifndef WEBGL_ACCESS_LISTER_H
#define WEBGL_ACCESS_LISTER_H

#include "webgl/access.h"

typedef struct lister {
    webgl_access *access;
    const webgl_session *session;
    const webgl_context *context;
    const reel_record *record;
} lister;

static inline void list_slot(const lister *list, access_mode mode, uint32_t owner, slot_kind kind,
                             uint32_t index) {
    slot_access slot = {owner, (uint16_t)index, (uint8_t)kind, (uint8_t)mode};
    bytes_append(&list->access->slots, &slot, sizeof slot);
}

static inline void list_read(const lister *list, uint32_t owner, slot_kind kind, uint32_t index) {
    list_slot(list, ACCESS_READ, owner, kind, index);
}

static inline void list_write(const lister *list, uint32_t owner, slot_kind kind, uint32_t index) {
    list_slot(list, ACCESS_WRITE, owner, kind, index);
}

static inline void list_binding(const lister *list, access_mode mode, slot_binding binding) {
    list_slot(list, mode, list->context->id, SLOT_BINDING, binding);
}

#define WORD_OF(member) (offsetof(webgl_settings, member) / 4)
#define LIST_SETTING(list, mode, member)                                                                     \
    list_slot(list, mode, (list)->context->id, SLOT_SETTING, WORD_OF(member))

static inline uint32_t list_argument(const lister *list, size_t index) {
    return (uint32_t)list->record->args[index].integer;
}

static inline uint32_t unit_slot(uint32_t unit, bool is_cube) {
    return unit * 2 + is_cube;
}

/* These read what selects an object, and return its owner id, or the object or NULL. */
uint32_t list_bound_vertex_array(const lister *list);
const webgl_buffer *list_bound_buffer(const lister *list, uint32_t target);
const webgl_texture *list_bound_texture(const lister *list, uint32_t target);

/* Reads what decides the status, size and formats of the bound framebuffer. */
void list_target_layout(const lister *list);

/* A deleted program that goes away lets go of its shaders. */
void list_program_release(const lister *list, const webgl_program *program);

/* Each lists the records of its subject, and returns false for others. */
bool list_settings(const lister *list);
bool list_objects(const lister *list);
bool list_vertices(const lister *list);
bool list_programs(const lister *list);
bool list_targets(const lister *list);
bool list_textures(const lister *list);
bool list_queries(const lister *list);

/* The parts of a draw. */
void list_draw_settings(const lister *list);
void list_draw_vertices(const lister *list, const webgl_executable *executable);
void list_draw_program(const lister *list, const webgl_executable *executable);
void list_draw_targets(const lister *list);

#endif
