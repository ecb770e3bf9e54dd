/* Hands each command to the part that follows it. */
#include "spector/import/importer.h"

#include <string.h>

typedef void follower(importer *self, const import_command *command);

static void follow_draw(importer *self, const import_command *draw, spector_pair shaders) {
    node *snapshot = node_get(draw->json, "DrawCall");
    import_reach_snapshot(self, draw->json);
    import_follow_visual_state(self, draw->json);
    uint32_t lacks = import_prepare_target(self, snapshot);
    lacks |= import_prepare_program(self, shaders, snapshot);
    if (!self->has_companion && shaders.stages[0] && shaders.stages[0]->has_views) {
        lacks |= REEL_LACK_TARGET; /* Spector does not see which views are attached. */
    }
    if (node_first(snapshot)) {
        lacks |= import_prepare_vertices(self, draw, snapshot);
        lacks |= import_prepare_samplers(self, snapshot);
    }
    import_outputs outputs;
    lacks |= import_begin_feedback(self, snapshot, &outputs);
    import_emit(self, &draw->call);
    lacks |= draw->lacks_list ? REEL_LACK_VALUES : 0;
    lacks = node_is(snapshot, NODE_OBJECT) ? lacks : REEL_LACK_SNAPSHOT;
    if (lacks) {
        /* What is drawn with a resampled texture is better than a resampled picture of it. */
        picture image = {0};
        if (lacks != REEL_LACK_EXACT_TEXTURES) {
            import_read_attachment_picture(self, &image, draw->json);
        }
        EMIT(self, standIn, import_image_value(self, &image), value_integer(lacks));
        self->lacks_canvas_write &= self->page.framebuffer || !image.pixels;
        picture_free(&image);
        import_spoil_target(self, lacks);
    }
    import_end_feedback(self, draw, &outputs, lacks);
}

static void follow_creation(importer *self, const import_command *command) {
    reel_kind kind = command->call.function->result.kind;
    import_object *object = import_object_of(self, kind, node_get(command->json, "result"));
    if (object) {
        object->was_created = true;
    }
    if (object && kind == REEL_KIND_TEXTURE) {
        import_empty_texture((import_texture *)object);
    }
}

static void unbind_texture(importer *self, const import_command *command) {
    const import_texture *texture = import_object_of(self, REEL_KIND_TEXTURE, command->arguments[0]);
    for (size_t unit = 0; unit <= IMPORT_MAX_UNITS; unit++) {
        for (size_t kind = 0; kind < IMPORT_TEXTURE_KINDS; kind++) {
            texture_binding *binding = &self->page.textures[unit][kind];
            binding->texture = binding->texture == texture ? NULL : binding->texture;
        }
    }
}

static void forget_vertex_array(importer *self, const import_command *command) {
    (void)command;
    *import_page_buffer(self, GL_ELEMENT_ARRAY_BUFFER) = NULL;
    for (size_t i = 0; i < IMPORT_MAX_ATTRIBUTES; i++) {
        self->page.attributes[i].buffer = NULL;
    }
}

static void choose_unit(importer *self, const import_command *command) {
    uint32_t unit = import_integer(command, 0) - GL_TEXTURE0;
    self->page.unit = unit < IMPORT_MAX_UNITS ? unit : self->page.unit;
}

/* For the calls that the companion, when there is one, tells in full. NULL for any other. */
static follower *resource_follower(const reel_function *function) {
    switch (function->opcode) {
    case REEL_OP_createBuffer:
    case REEL_OP_createFramebuffer:
    case REEL_OP_createRenderbuffer:
    case REEL_OP_createTexture:
        return follow_creation;
    case REEL_OP_bufferData:
    case REEL_OP_bufferData_size:
    case REEL_OP_bufferSubData:
    case REEL_OP_bufferSubData_range:
        return import_upload_buffer;
    case REEL_OP_bindBuffer:
    case REEL_OP_bindBufferBase:
    case REEL_OP_bindBufferRange:
    case REEL_OP_copyBufferSubData:
        return import_follow_buffer;
    case REEL_OP_bindTexture:
    case REEL_OP_generateMipmap:
    case REEL_OP_texParameterf:
    case REEL_OP_texParameteri:
    case REEL_OP_texStorage2D:
    case REEL_OP_texStorage3D:
        return import_follow_texture;
    case REEL_OP_bindFramebuffer:
    case REEL_OP_drawBuffers:
    case REEL_OP_drawBuffersWEBGL:
    case REEL_OP_framebufferRenderbuffer:
    case REEL_OP_framebufferTexture2D:
    case REEL_OP_framebufferTextureLayer:
    case REEL_OP_framebufferTextureMultiviewOVR:
    case REEL_OP_readBuffer:
        return import_follow_framebuffer;
    case REEL_OP_activeTexture:
        return choose_unit;
    case REEL_OP_bindVertexArray:
    case REEL_OP_bindVertexArrayOES:
        return forget_vertex_array;
    case REEL_OP_deleteTexture:
        return unbind_texture;
    default:
        return function->flags & REEL_FLAG_UPLOAD ? import_follow_texture : NULL;
    }
}

static bool has_only_scalars(const reel_function *function) {
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (function->parameters[i].kind >= REEL_KIND_OBJECT) {
            return false;
        }
    }
    return true;
}

void import_enable_extension(importer *self, const char *name, size_t length) {
    api_extension extension = api_extension_by_name(name, length);
    if (extension != API_EXTENSION_COUNT && !(self->extensions >> extension & 1)) {
        self->extensions |= 1ull << extension;
        reel_record call = IMPORT_CALL_WITH(getExtension, value_bytes(REEL_TYPE_STRING, name, length));
        call.result = value_bool(true);
        import_emit(self, &call);
    }
}

static void follow_extension(importer *self, const import_command *command) {
    const char *name = node_text_or_empty(command->arguments[0]);
    if (node_is(node_get(command->json, "result"), NODE_OBJECT)) {
        import_enable_extension(self, name, strlen(name));
    }
}

/* These come last, since reaching a snapshot undoes them: blendFunc sets what blendFunciOES does, for one. */
static void follow_extension_setting(importer *self, const import_command *command) {
    import_reach_snapshot(self, self->next_command);
    import_emit(self, &command->call);
}

static void follow_setting(importer *self, const import_command *command) {
    import_set(self, &command->call);
}

static void leave_note(importer *self, const import_command *command) {
    import_emit_note(self, command->json);
}

/* NULL for a call whose outcome each draw's snapshot has. */
static follower *other_follower(const reel_function *function) {
    switch (function->opcode) {
    case REEL_OP_clear:
    case REEL_OP_clearBufferfv:
    case REEL_OP_clearBufferiv:
    case REEL_OP_clearBufferuiv:
    case REEL_OP_clearBufferfi:
        return import_follow_clear;
    case REEL_OP_blitFramebuffer:
        return import_follow_blit;
    case REEL_OP_invalidateFramebuffer:
    case REEL_OP_invalidateSubFramebuffer:
        return import_follow_invalidation;
    case REEL_OP_bindRenderbuffer:
    case REEL_OP_renderbufferStorage:
    case REEL_OP_renderbufferStorageMultisample:
        return import_follow_renderbuffer;
    case REEL_OP_bindTransformFeedback:
    case REEL_OP_beginTransformFeedback:
    case REEL_OP_endTransformFeedback:
    case REEL_OP_pauseTransformFeedback:
    case REEL_OP_resumeTransformFeedback:
        return import_follow_feedback;
    case REEL_OP_samplerParameterf:
    case REEL_OP_samplerParameteri:
        return import_follow_sampler;
    case REEL_OP_readPixels:
        return import_follow_buffer;
    case REEL_OP_getExtension:
        return follow_extension;
    case REEL_OP_getUniformLocation:
        return import_follow_uniform;
    case REEL_OP_flush:
    case REEL_OP_finish:
        return follow_setting;
    case REEL_OP_beginQuery:
    case REEL_OP_endQuery:
    case REEL_OP_fenceSync:
    case REEL_OP_waitSync:
        return leave_note;
    default:
        break;
    }
    if (function->flags & REEL_FLAG_UNIFORM) {
        return import_follow_uniform;
    }
    if (function->flags & REEL_FLAG_QUERY) {
        /* Its answer may be about an object that the trace has in another form. */
        return leave_note;
    }
    if (strcasestr(function->name, "vertexAttrib")) {
        bool is_of_floats =
            function->opcode >= REEL_OP_vertexAttrib1f && function->opcode <= REEL_OP_vertexAttribPointer;
        return is_of_floats ? import_follow_attribute : NULL;
    }
    if (!(function->flags & REEL_FLAG_STATE) || !has_only_scalars(function)) {
        return NULL;
    }
    return function->extension ? follow_extension_setting : follow_setting;
}

static void follow_call(importer *self, const import_command *command, bool is_addition) {
    follower *follow = resource_follower(command->call.function);
    if (follow && self->has_companion && !is_addition) {
        return;
    }
    follow = follow ? follow : other_follower(command->call.function);
    if (follow) {
        follow(self, command);
    }
}

void import_follow(importer *self, node *json, bool is_addition) {
    spector_pair shaders = spector_sources_follow(&self->sources, json);
    import_compile_new_shaders(self);
    node *arguments = node_get(json, "commandArguments");
    import_command command;
    if (is_addition && node_text_is(node_get(json, "name"), "resize")) {
        import_resize_canvas(self,
                             (spector_size){(int)node_count(node_at(arguments, 0), PICTURE_MAX_SIDE, 0),
                                            (int)node_count(node_at(arguments, 1), PICTURE_MAX_SIDE, 0)});
    } else if (is_addition && node_text_is(node_get(json, "name"), "lists")) {
        import_keep_lists(self, arguments);
    } else if (!import_read_command(self, json, &command) &&
               !(command.call.function && command.call.function->flags & REEL_FLAG_DRAW)) {
        import_emit_note(self, json);
    } else if (command.call.function->flags & REEL_FLAG_DRAW) {
        follow_draw(self, &command, shaders);
    } else {
        follow_call(self, &command, is_addition);
    }
}
