/* Clears, blits and draws, and what each does to the planes that the trace has as the page had them. */
#include "spector/import/importer.h"

#include <string.h>

enum {
    WAITING_CLEARS = 0, /* In a framebuffer's `held`. */
    MAX_WAITING_CLEARS = 8,
};

/* A clear does not name its framebuffer's attachments, so it may have to wait for a draw that does. */
typedef struct waiting_clear {
    reel_record call;
    uint32_t list[4]; /* The data of the call's list, if it has one. */
    spector_state state;
} waiting_clear;

/* One image of the page's draw framebuffer. */
typedef struct target_image {
    import_place place;
    uint32_t planes; /* Those that are drawn there. 0 when nothing is. */
    bool is_older;   /* Than the capture, so that it may be attached to other framebuffers unseen. */
} target_image;

static double setting(const importer *self, uint32_t name) {
    return *spector_state_get(&self->state, name);
}

static bool is_described(const import_framebuffer *framebuffer) {
    return !framebuffer || framebuffer->object.was_created || framebuffer->had_snapshot;
}

static target_image image_at(importer *self, uint32_t point) {
    static const uint32_t planes[] = {GL_DEPTH_BUFFER_BIT, GL_STENCIL_BUFFER_BIT,
                                      GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT};
    const import_framebuffer *framebuffer = self->page.framebuffer;
    if (!framebuffer) {
        return point == 0 ? (target_image){import_whole(&self->canvas), self->canvas_planes}
                          : (target_image){0};
    }
    const import_attachment *attachment = &framebuffer->attachments[point];
    import_place place = import_attached_place(attachment);
    uint32_t drawn = framebuffer->has_draw_buffers ? framebuffer->drawn_points : 1;
    if (!place.surface || (point < IMPORT_COLOR_POINTS && !(drawn >> point & 1))) {
        return (target_image){0};
    }
    return (target_image){
        place, point < IMPORT_COLOR_POINTS ? GL_COLOR_BUFFER_BIT : planes[point - IMPORT_COLOR_POINTS],
        !attachment->object->was_created};
}

/* The rectangle is a left, a bottom, a width and a height. */
static bool covers(const double *box, spector_size size) {
    return box[0] <= 0 && box[1] <= 0 && box[0] + box[2] >= size.width && box[1] + box[3] >= size.height;
}

/* For planes that get known values wherever the scissor lets them. */
static void fill(importer *self, target_image image, uint32_t planes) {
    planes &= image.planes;
    if (!planes || (setting(self, GL_SCISSOR_TEST) == 1 &&
                    !covers(spector_state_get(&self->state, GL_SCISSOR_BOX), image.place.surface->size))) {
        return;
    }
    import_learn(image.place, planes);
    if (image.is_older) {
        import_check_memory(self, bytes_append(&self->filled_places, &image.place, sizeof image.place));
    }
    if (image.place.surface == &self->canvas && planes & GL_COLOR_BUFFER_BIT) {
        self->lacks_first_picture = false;
        self->lacks_canvas_write = false;
    }
}

/* For planes that a call other than a draw gave values that the trace lacks. */
static void spoil(importer *self, target_image image, uint32_t planes) {
    import_forget(image.place, image.planes & planes);
    self->lacks_canvas_write |= image.place.surface == &self->canvas && planes & GL_COLOR_BUFFER_BIT;
}

static uint32_t cleared_planes(const reel_record *call) {
    uint32_t first = (uint32_t)call->args[0].integer;
    if (call->function->opcode == REEL_OP_clear) {
        return first;
    }
    return (first == GL_COLOR ? GL_COLOR_BUFFER_BIT : 0) |
           (first == GL_DEPTH || first == GL_DEPTH_STENCIL ? GL_DEPTH_BUFFER_BIT : 0) |
           (first == GL_STENCIL || first == GL_DEPTH_STENCIL ? GL_STENCIL_BUFFER_BIT : 0);
}

static uint32_t unmasked_planes(const importer *self) {
    const double *colors = spector_state_get(&self->state, GL_COLOR_WRITEMASK);
    double stencil_mask = setting(self, GL_STENCIL_WRITEMASK);
    return (colors[0] && colors[1] && colors[2] && colors[3] ? GL_COLOR_BUFFER_BIT : 0) |
           (setting(self, GL_DEPTH_WRITEMASK) ? GL_DEPTH_BUFFER_BIT : 0) |
           (stencil_mask >= 0 && (~(uint64_t)stencil_mask & 0xFF) ? 0 : GL_STENCIL_BUFFER_BIT);
}

static void clear(importer *self, const reel_record *call) {
    import_use_framebuffer(self);
    import_emit(self, call);
    for (uint32_t point = 0; point < IMPORT_POINTS && setting(self, GL_RASTERIZER_DISCARD) != 1; point++) {
        if (call->function->opcode != REEL_OP_clear && point < IMPORT_COLOR_POINTS &&
            point != call->args[1].integer) {
            continue;
        }
        if (call->args[2].type == REEL_TYPE_MISSING) {
            spoil(self, image_at(self, point), cleared_planes(call));
        } else {
            fill(self, image_at(self, point), cleared_planes(call) & unmasked_planes(self));
        }
    }
}

void import_follow_clear(importer *self, const import_command *command) {
    import_reach_snapshot(self, command->json);
    import_follow_visual_state(self, command->json);
    if (is_described(self->page.framebuffer)) {
        clear(self, &command->call);
        return;
    }
    bytes *waiting = &self->page.framebuffer->object.held[WAITING_CLEARS];
    if (BYTES_COUNT(waiting, waiting_clear) == MAX_WAITING_CLEARS) {
        waiting->size = 0;
    }
    waiting_clear added = {command->call, .state = self->state};
    reel_value *list = &added.call.args[2];
    if (list->size) {
        list->size = MIN(list->size, sizeof added.list);
        memcpy(added.list, list->data, list->size);
    }
    import_check_memory(self, bytes_append(waiting, &added, sizeof added));
}

void import_drop_waiting_clears(import_framebuffer *framebuffer) {
    bytes_free(&framebuffer->object.held[WAITING_CLEARS]);
}

static void make_waiting_clears(importer *self, import_framebuffer *framebuffer) {
    bytes *waiting = &framebuffer->object.held[WAITING_CLEARS];
    spector_state state = self->state;
    for (size_t i = 0; i < BYTES_COUNT(waiting, waiting_clear); i++) {
        waiting_clear *each = &BYTES_ITEMS(waiting, waiting_clear)[i];
        if (each->call.args[2].type >= REEL_TYPE_STRING) {
            each->call.args[2].data = each->list;
        }
        import_reach_state(self, &each->state);
        clear(self, &each->call);
    }
    import_reach_state(self, &state);
    bytes_free(waiting);
}

/* What a blit goes to may be any image that is older than the capture. */
static void forget_filled_places(importer *self) {
    for (size_t i = 0; i < BYTES_COUNT(&self->filled_places, import_place); i++) {
        import_forget(BYTES_ITEMS(&self->filled_places, import_place)[i], IMPORT_ALL_PLANES);
    }
    self->filled_places.size = 0;
}

void import_follow_blit(importer *self, const import_command *command) {
    static const uint32_t each_plane[] = {GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT, GL_STENCIL_BUFFER_BIT};
    uint32_t mask = import_integer(command, 8);
    uint32_t known = 0;
    for (size_t i = 0; i < COUNT_OF(each_plane); i++) {
        import_place source = import_use_source(self, each_plane[i]);
        bool is_absent = !source.surface && is_described(self->page.read_framebuffer);
        known |= is_absent ? each_plane[i] : import_known_planes(source) & each_plane[i];
    }
    if (!is_described(self->page.framebuffer)) {
        import_drop_waiting_clears(self->page.framebuffer);
        forget_filled_places(self);
    }
    import_use_framebuffer(self);
    if (is_described(self->page.framebuffer) && is_described(self->page.read_framebuffer)) {
        import_emit(self, &command->call);
    } else {
        known = 0;
        import_emit_note(self, command->json);
    }
    const reel_value *corners = &command->call.args[4];
    double box[4];
    for (size_t i = 0; i < 2; i++) {
        box[i] = (double)MIN(corners[i].integer, corners[i + 2].integer);
        box[i + 2] = (double)MAX(corners[i].integer, corners[i + 2].integer) - box[i];
    }
    for (uint32_t point = 0; point < IMPORT_POINTS; point++) {
        target_image image = image_at(self, point);
        fill(self, image, image.planes && covers(box, image.place.surface->size) ? mask & known : 0);
        spoil(self, image, mask & ~known);
    }
}

void import_follow_invalidation(importer *self, const import_command *command) {
    bool is_read_side = import_integer(command, 0) == GL_READ_FRAMEBUFFER;
    if (!is_described(is_read_side ? self->page.read_framebuffer : self->page.framebuffer)) {
        import_emit_note(self, command->json);
        return;
    }
    if (is_read_side) {
        import_use_source(self, GL_COLOR_BUFFER_BIT);
    } else {
        import_use_framebuffer(self);
    }
    import_emit(self, &command->call);
}

static bool depends_on_contents(uint32_t test, uint32_t function, const importer *self) {
    return setting(self, test) == 1 && setting(self, function) != GL_ALWAYS &&
           setting(self, function) != GL_NEVER;
}

/* In WebGL 1 Spector leaves a depth-stencil attachment out, so without the other two there may be one. */
static bool may_hide_attachment(const importer *self, const import_framebuffer *framebuffer) {
    const import_attachment *attachments = framebuffer->attachments;
    return !self->is_webgl2 && !framebuffer->object.was_created && !attachments[IMPORT_DEPTH_POINT].object &&
           !attachments[IMPORT_STENCIL_POINT].object && !attachments[IMPORT_DEPTH_STENCIL_POINT].object;
}

uint32_t import_prepare_target(importer *self, node *snapshot) {
    node *described = node_get(snapshot, "frameBuffer");
    if (described) {
        self->page.framebuffer =
            import_object_of(self, REEL_KIND_FRAMEBUFFER, node_get(described, "frameBuffer"));
    }
    import_framebuffer *framebuffer = self->page.framebuffer;
    if (framebuffer && described && !framebuffer->object.was_created) {
        import_read_framebuffer(self, framebuffer, described);
        make_waiting_clears(self, framebuffer);
    }
    import_use_framebuffer(self);
    if (setting(self, GL_RASTERIZER_DISCARD) == 1) {
        return 0;
    }

    uint32_t needed = !framebuffer && self->lacks_first_picture ? GL_COLOR_BUFFER_BIT : 0;
    needed |= depends_on_contents(GL_DEPTH_TEST, GL_DEPTH_FUNC, self) ? GL_DEPTH_BUFFER_BIT : 0;
    if (depends_on_contents(GL_STENCIL_TEST, GL_STENCIL_FUNC, self) ||
        depends_on_contents(GL_STENCIL_TEST, GL_STENCIL_BACK_FUNC, self)) {
        needed |= GL_STENCIL_BUFFER_BIT;
    }
    bool is_unknown =
        framebuffer && (framebuffer->has_guessed_size || (needed && may_hide_attachment(self, framebuffer)));
    for (uint32_t point = 0; point < IMPORT_POINTS; point++) {
        target_image image = image_at(self, point);
        is_unknown |= (needed & image.planes & ~import_known_planes(image.place)) != 0;
    }
    return is_unknown ? REEL_LACK_TARGET : 0;
}

void import_spoil_target(importer *self, uint32_t lacks) {
    uint32_t written = GL_COLOR_BUFFER_BIT;
    if (lacks != REEL_LACK_EXACT_TEXTURES) {
        written |=
            setting(self, GL_DEPTH_TEST) && setting(self, GL_DEPTH_WRITEMASK) ? GL_DEPTH_BUFFER_BIT : 0;
        written |=
            setting(self, GL_STENCIL_TEST) && setting(self, GL_STENCIL_WRITEMASK) ? GL_STENCIL_BUFFER_BIT : 0;
    }
    for (uint32_t point = 0; point < IMPORT_POINTS && setting(self, GL_RASTERIZER_DISCARD) != 1; point++) {
        target_image image = image_at(self, point);
        import_forget(image.place, image.planes & written);
    }
}
