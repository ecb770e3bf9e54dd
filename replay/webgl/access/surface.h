/* The slots of one image, for the calls that upload it and those that draw to it. */
#ifndef WEBGL_ACCESS_SURFACE_H
#define WEBGL_ACCESS_SURFACE_H

#include "webgl/access/lister.h"

typedef enum aspect {
    ASPECT_COLOR,
    ASPECT_DEPTH,
    ASPECT_STENCIL,
    ASPECT_COUNT,
} aspect;

/* One image of an object, or the drawing buffer. The owner is 0 when there is none. */
typedef struct surface {
    uint32_t owner;
    uint32_t image;
    uint32_t width;
    uint32_t height;
} surface;

static inline uint32_t image_slot(uint32_t face, uint32_t level) {
    return face % WEBGL_CUBE_FACES * WEBGL_MAX_LEVELS + level % WEBGL_MAX_LEVELS;
}

static inline void list_content(const lister *list, access_mode mode, surface target, aspect part) {
    if (target.owner) {
        list_slot(list, mode, target.owner, SLOT_CONTENT, target.image * ASPECT_COUNT + part);
    }
}

static inline void list_definition(const lister *list, surface target) {
    list_write(list, target.owner, SLOT_STORAGE, target.image);
    for (aspect part = 0; part < ASPECT_COUNT; part++) {
        list_content(list, ACCESS_WRITE, target, part);
    }
}

static inline bool covers(webgl_rectangle area, surface target) {
    return area.x <= 0 && area.y <= 0 && (int64_t)area.x + area.width >= target.width &&
           (int64_t)area.y + area.height >= target.height;
}

static inline access_mode area_mode(const lister *list, webgl_rectangle area, surface target) {
    list->access->area = area;
    return covers(area, target) ? ACCESS_WRITE : ACCESS_WRITE_AREA;
}

/* Colour buffer 0 of the bound framebuffer, or the drawing buffer. */
surface read_surface(const webgl_context *context);

/* Reads its colour, and what selects it. */
void list_framebuffer_read(const lister *list);

#endif
