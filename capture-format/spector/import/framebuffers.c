/* The page's framebuffers: what is attached to them, and the calls that give the trace the same. */
#include "spector/import/importer.h"

static const uint32_t depth_and_stencil_points[] = {GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT,
                                                    GL_DEPTH_STENCIL_ATTACHMENT};

static uint32_t point_name(uint32_t point) {
    return point < IMPORT_COLOR_POINTS ? GL_COLOR_ATTACHMENT0 + point
                                       : depth_and_stencil_points[point - IMPORT_COLOR_POINTS];
}

/* IMPORT_POINTS for a name that is none. */
static uint32_t point_of(uint32_t name) {
    uint32_t point = 0;
    while (point < IMPORT_POINTS && point_name(point) != name) {
        point++;
    }
    return point;
}

import_place import_attached_place(const import_attachment *attachment) {
    if (!attachment->object || attachment->level >= IMPORT_LEVELS) {
        return (import_place){0};
    }
    if (attachment->target == GL_RENDERBUFFER) {
        return (import_place){&((import_renderbuffer *)attachment->object)->surface};
    }
    import_texture *texture = (import_texture *)attachment->object;
    return (import_place){&texture->images[import_face_index(attachment->target)][attachment->level],
                          attachment->layer, attachment->views};
}

static import_attachment read_attachment(importer *self, import_attachment attachment, node *tagged) {
    if (attachment.target != GL_RENDERBUFFER) {
        import_texture *texture = import_texture_of(self, attachment.target, tagged);
        attachment.object = (import_object *)texture;
        attachment.target =
            texture && import_has_layers(texture->target) ? texture->target : attachment.target;
        return attachment;
    }
    import_renderbuffer *renderbuffer = import_object_of(self, REEL_KIND_RENDERBUFFER, tagged);
    if (renderbuffer) {
        import_describe_surface(&renderbuffer->surface, tagged);
    }
    return (import_attachment){(import_object *)renderbuffer, GL_RENDERBUFFER};
}

/* For what was made before Spector began to watch. The viewport is all there is to go by. */
static import_surface guess_surface(const importer *self, const import_framebuffer *framebuffer,
                                    uint32_t point) {
    static const uint32_t formats[] = {GL_DEPTH_COMPONENT16, GL_STENCIL_INDEX8, GL_DEPTH_STENCIL};
    const import_attachment *attachment = &framebuffer->attachments[point];
    const double *viewport = spector_state_get(&self->state, GL_VIEWPORT);
    double width = (viewport[0] + viewport[2]) * (1 << attachment->level);
    double height = (viewport[1] + viewport[3]) * (1 << attachment->level);
    if (!(width >= 1 && width <= PICTURE_MAX_SIDE && height >= 1 && height <= PICTURE_MAX_SIDE)) {
        return (import_surface){0};
    }
    bool is_renderbuffer = attachment->target == GL_RENDERBUFFER;
    import_surface guess = {{(int)width, (int)height}, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT};
    guess.layers = import_has_layers(attachment->target) ? attachment->layer + MAX(attachment->views, 1) : 0;
    if (point < IMPORT_COLOR_POINTS) {
        guess.format = is_renderbuffer ? GL_RGBA4 : GL_RGBA;
        guess.type = GL_UNSIGNED_BYTE;
    } else if (self->is_webgl2 && framebuffer->attachments[IMPORT_STENCIL_POINT].object) {
        guess.format = GL_DEPTH24_STENCIL8;
    } else if (self->is_webgl2 || is_renderbuffer) {
        guess.format = formats[point - IMPORT_COLOR_POINTS];
    }
    return guess;
}

static void allocate_renderbuffer(importer *self, import_renderbuffer *renderbuffer) {
    import_surface *surface = &renderbuffer->surface;
    reel_value target = value_integer(GL_RENDERBUFFER);
    reel_value format = value_integer(surface->format);
    reel_value width = value_integer(surface->size.width);
    reel_value height = value_integer(surface->size.height);
    surface->is_allocated = true;
    EMIT(self, bindRenderbuffer, target, value_object(renderbuffer->object.id));
    if (surface->samples && self->is_webgl2) {
        EMIT(self, renderbufferStorageMultisample, target, value_integer(surface->samples), format, width,
             height);
    } else {
        EMIT(self, renderbufferStorage, target, format, width, height);
    }
}

static void allocate(importer *self, import_framebuffer *framebuffer, uint32_t point) {
    const import_attachment *attachment = &framebuffer->attachments[point];
    import_surface *surface = import_attached_place(attachment).surface;
    if (!surface || surface->is_allocated) {
        return;
    }
    import_surface *first_level = surface - attachment->level;
    if (surface->size.width == 0 && first_level->size.width == 0) {
        import_surface guess = guess_surface(self, framebuffer, point);
        if (guess.size.width == 0) {
            return;
        }
        *first_level = guess;
        framebuffer->has_guessed_size = true;
    }
    if (attachment->target == GL_RENDERBUFFER) {
        allocate_renderbuffer(self, (import_renderbuffer *)attachment->object);
    } else {
        import_allocate_texture(self, (import_texture *)attachment->object, attachment->level > 0);
    }
}

static bool same_attachment(const import_attachment *a, const import_attachment *b) {
    return a->object == b->object && (!a->object || (a->target == b->target && a->level == b->level &&
                                                     a->layer == b->layer && a->views == b->views));
}

static void emit_attachment(importer *self, reel_value side, uint32_t point,
                            const import_attachment *wanted) {
    reel_value name = value_integer(point_name(point));
    reel_value object = value_object(import_id(wanted->object));
    reel_value level = value_integer(wanted->level);
    reel_value layer = value_integer(wanted->layer);
    if (!wanted->object || wanted->target == GL_RENDERBUFFER) {
        EMIT(self, framebufferRenderbuffer, side, name, value_integer(GL_RENDERBUFFER), object);
    } else if (wanted->views) {
        EMIT(self, framebufferTextureMultiviewOVR, side, name, object, level, layer,
             value_integer(wanted->views));
    } else if (import_has_layers(wanted->target)) {
        EMIT(self, framebufferTextureLayer, side, name, object, level, layer);
    } else {
        EMIT(self, framebufferTexture2D, side, name, value_integer(wanted->target), object, level);
    }
}

static void use(importer *self, uint32_t side, uint32_t *bound, import_framebuffer *framebuffer) {
    if (*bound != import_id(framebuffer)) {
        *bound = import_id(framebuffer);
        EMIT(self, bindFramebuffer, value_integer(side), value_object(*bound));
    }
    for (uint32_t point = 0; framebuffer && point < IMPORT_POINTS; point++) {
        allocate(self, framebuffer, point);
        const import_attachment *wanted = &framebuffer->attachments[point];
        if (!same_attachment(wanted, &framebuffer->in_trace[point])) {
            framebuffer->in_trace[point] = *wanted;
            emit_attachment(self, value_integer(side), point, wanted);
        }
    }
}

void import_use_framebuffer(importer *self) {
    use(self, self->is_webgl2 ? GL_DRAW_FRAMEBUFFER : GL_FRAMEBUFFER, &self->trace.framebuffer,
        self->page.framebuffer);
}

import_place import_use_source(importer *self, uint32_t plane) {
    import_framebuffer *framebuffer = self->is_webgl2 ? self->page.read_framebuffer : self->page.framebuffer;
    if (self->is_webgl2) {
        use(self, GL_READ_FRAMEBUFFER, &self->trace.read_framebuffer, framebuffer);
    } else {
        import_use_framebuffer(self);
    }
    if (!framebuffer) {
        return import_whole(&self->canvas);
    }
    uint32_t point = plane == GL_DEPTH_BUFFER_BIT ? IMPORT_DEPTH_POINT : IMPORT_STENCIL_POINT;
    point = plane == GL_COLOR_BUFFER_BIT ? framebuffer->read_point : point;
    return point < IMPORT_POINTS ? import_attached_place(&framebuffer->attachments[point])
                                 : (import_place){0};
}

/* A call that attaches a layer does not say to which kind of texture, but Spector's note beside it may. */
static uint32_t layered_target(node *tagged, uint32_t otherwise) {
    uint32_t noted = spector_constant(node_get(node_get(tagged, SPECTOR_CUSTOM_DATA), "target"), 0);
    return import_has_layers(noted) ? noted : otherwise;
}

static import_attachment read_attaching(importer *self, const import_command *command) {
    reel_opcode opcode = command->call.function->opcode;
    if (opcode == REEL_OP_framebufferRenderbuffer || opcode == REEL_OP_framebufferTexture2D) {
        import_attachment given = {.target = import_integer(command, 2), .level = import_integer(command, 4)};
        return read_attachment(self, given, command->arguments[3]);
    }
    import_attachment given = {NULL, layered_target(command->arguments[2], GL_TEXTURE_2D_ARRAY),
                               import_integer(command, 3), import_integer(command, 4),
                               import_integer(command, 5)};
    return read_attachment(self, given, command->arguments[2]);
}

static void attach(importer *self, const import_command *command) {
    bool is_read_side = import_integer(command, 0) == GL_READ_FRAMEBUFFER;
    import_framebuffer *framebuffer = is_read_side ? self->page.read_framebuffer : self->page.framebuffer;
    uint32_t point = point_of(import_integer(command, 1));
    if (!framebuffer || point == IMPORT_POINTS) {
        return;
    }
    import_drop_waiting_clears(framebuffer);
    import_attachment attachment = read_attaching(self, command);
    if (self->is_webgl2 && point == IMPORT_DEPTH_STENCIL_POINT) {
        framebuffer->attachments[IMPORT_DEPTH_POINT] = attachment;
        point = IMPORT_STENCIL_POINT;
    }
    framebuffer->attachments[point] = attachment;
}

static void set_draw_buffers(importer *self, reel_value list) {
    import_use_framebuffer(self);
    reel_opcode opcode = self->is_webgl2 ? REEL_OP_drawBuffers : REEL_OP_drawBuffersWEBGL;
    import_emit(self, &(reel_record){.function = reel_function_by_opcode(opcode), .args = {list}});
    import_framebuffer *framebuffer = self->page.framebuffer;
    if (framebuffer) {
        framebuffer->has_draw_buffers = true;
        framebuffer->drawn_points = 0;
        for (size_t i = 0; i < MIN(list.size / sizeof(uint32_t), IMPORT_COLOR_POINTS); i++) {
            framebuffer->drawn_points |= (uint32_t)(api_element(&list, i) != GL_NONE) << i;
        }
    }
}

void import_follow_framebuffer(importer *self, const import_command *command) {
    page_bindings *page = &self->page;
    uint32_t first = import_integer(command, 0);
    switch (command->call.function->opcode) {
    case REEL_OP_bindFramebuffer: {
        import_framebuffer *bound = import_object_of(self, REEL_KIND_FRAMEBUFFER, command->arguments[1]);
        page->framebuffer = first == GL_READ_FRAMEBUFFER ? page->framebuffer : bound;
        page->read_framebuffer = first == GL_DRAW_FRAMEBUFFER ? page->read_framebuffer : bound;
        break;
    }
    case REEL_OP_drawBuffers:
    case REEL_OP_drawBuffersWEBGL:
        set_draw_buffers(self, command->call.args[0]);
        break;
    case REEL_OP_readBuffer:
        import_use_source(self, GL_COLOR_BUFFER_BIT);
        import_emit(self, &command->call);
        if (page->read_framebuffer) {
            page->read_framebuffer->read_point = point_of(first);
        }
        break;
    default:
        attach(self, command);
        break;
    }
}

void import_follow_renderbuffer(importer *self, const import_command *command) {
    if (command->call.function->opcode == REEL_OP_bindRenderbuffer) {
        self->page.renderbuffer = import_object_of(self, REEL_KIND_RENDERBUFFER, command->arguments[1]);
    } else if (self->page.renderbuffer) {
        import_surface made = {import_size_arguments(command),
                               (uint32_t)import_named_argument(command, "internalformat", 0),
                               .samples = (uint32_t)import_named_argument(command, "samples", 0)};
        import_renew_surface(&self->page.renderbuffer->surface, made);
    }
}

static import_attachment read_snapshot_attachment(importer *self, node *entry) {
    node *texture = node_get(entry, "texture");
    if (!texture) {
        return read_attachment(self, (import_attachment){.target = GL_RENDERBUFFER},
                               node_get(entry, "buffer"));
    }
    uint32_t face = spector_constant(node_get(entry, "textureCubeMapFace"), 0);
    import_attachment given = {NULL, import_is_face(face) ? face : GL_TEXTURE_2D,
                               node_count(node_get(entry, "textureLevel"), INT32_MAX, 0),
                               node_count(node_get(entry, "textureLayer"), INT32_MAX, 0)};
    if (self->is_webgl2) {
        given.target = layered_target(texture, given.layer ? GL_TEXTURE_2D_ARRAY : given.target);
    }
    return read_attachment(self, given, texture);
}

void import_read_framebuffer(importer *self, import_framebuffer *framebuffer, node *described) {
    uint32_t buffers[IMPORT_COLOR_POINTS];
    size_t count = 0;
    node *color = node_first(node_get(described, "colorAttachments"));
    for (uint32_t point = 0; point < IMPORT_COLOR_POINTS; point++) {
        framebuffer->attachments[point] = read_snapshot_attachment(self, color);
        buffers[point] = point_name(point);
        count += color != NULL;
        color = color ? color->next : NULL;
    }
    if (!framebuffer->attachments[IMPORT_DEPTH_STENCIL_POINT].object) {
        framebuffer->attachments[IMPORT_DEPTH_POINT] =
            read_snapshot_attachment(self, node_get(described, "depthAttachment"));
        framebuffer->attachments[IMPORT_STENCIL_POINT] =
            read_snapshot_attachment(self, node_get(described, "stencilAttachment"));
    }
    import_use_framebuffer(self);
    if (count > 1 && !framebuffer->has_draw_buffers) {
        set_draw_buffers(self, value_bytes(REEL_TYPE_UINT32, buffers, count * sizeof *buffers));
    }
    framebuffer->had_snapshot = true;
}
