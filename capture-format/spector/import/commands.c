/* Reads a command's arguments by its row of the API description, and hands it to the part that follows it. */
#include "spector/import/importer.h"

#include <math.h>
#include <string.h>

/* Converts as Web IDL does. JSON has null for what was not finite, which an integer takes as 0. */
static reel_value read_scalar(reel_kind kind, const node *given) {
    double number = node_number(given);
    number = isfinite(number) ? number : 0;
    uint32_t word = (uint32_t)(int64_t)fmod(number, 0x1p32);
    switch (kind) {
    case REEL_KIND_FLOAT:
        return value_number((float)number);
    case REEL_KIND_BOOL:
        return value_bool(number != 0);
    case REEL_KIND_INT:
        return value_integer((int32_t)word);
    case REEL_KIND_INT64:
        return value_integer((int64_t)fmod(number, 0x1p62));
    default:
        return value_integer(word);
    }
}

static bool read_command(node *json, import_command *command) {
    *command = (import_command){.json = json};
    uint32_t count = 0;
    for (node *item = node_first(node_get(json, "commandArguments")); item && count < REEL_MAX_ARGUMENTS;
         item = item->next) {
        command->arguments[count++] = item;
    }
    const reel_function *function = api_function_by_name(node_text_or_empty(node_get(json, "name")));
    if (!function || function->flags & (REEL_FLAG_EVENT | REEL_FLAG_WEBGL2)) {
        return false;
    }
    bool has_overload =
        function + 1 < api_functions + api_function_count && strcmp(function[1].name, function->name) == 0;
    if (has_overload && (count < function->parameter_count || function->opcode == REEL_OP_bufferData_size)) {
        function++;
    }
    command->call.function = function;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (function->parameters[i].kind < REEL_KIND_OBJECT) {
            command->call.args[i] = read_scalar(function->parameters[i].kind, command->arguments[i]);
        }
    }
    return count >= function->parameter_count;
}

int64_t import_named_argument(const import_command *command, const char *name, int64_t otherwise) {
    const reel_function *function = command->call.function;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (strcmp(function->parameters[i].name, name) == 0) {
            return import_integer(command, i);
        }
    }
    return otherwise;
}

/* Emits the draw itself. Gives REEL_LACK_VALUES when a multi-draw call's lists were too long to be kept. */
static uint32_t emit_draw(importer *self, const import_command *draw) {
    reel_record call = draw->call;
    int32_t lists[REEL_MAX_ARGUMENTS][SPECTOR_MAX_ITEMS];
    uint32_t lacks = 0;
    for (uint32_t i = 0; i < call.function->parameter_count; i++) {
        if (call.function->parameters[i].kind != REEL_KIND_INTS) {
            continue;
        }
        double items[SPECTOR_MAX_ITEMS];
        int count = import_read_numbers(draw->arguments[i], items, SPECTOR_MAX_ITEMS);
        for (int item = 0; item < count; item++) {
            lists[i][item] = fabs(items[item]) <= INT32_MAX ? (int32_t)items[item] : 0;
        }
        call.args[i] = count < 0 ? (reel_value){.type = REEL_TYPE_MISSING}
                                 : value_bytes(REEL_TYPE_INT32, lists[i], (size_t)count * sizeof(int32_t));
        lacks |= count < 0 ? REEL_LACK_VALUES : 0;
    }
    import_emit(self, &call);
    return lacks;
}

static void follow_draw(importer *self, const import_command *draw, spector_pair shaders) {
    node *snapshot = node_get(draw->json, "DrawCall");
    import_reach_snapshot(self, draw->json);
    import_follow_visual_state(self, draw->json);
    uint32_t lacks = import_prepare_target(self, snapshot);
    lacks |= import_prepare_program(self, shaders, snapshot);
    if (node_first(snapshot)) {
        lacks |= import_prepare_vertices(self, draw, snapshot);
        lacks |= import_prepare_samplers(self, snapshot);
    }
    lacks |= emit_draw(self, draw);
    lacks = node_is(snapshot, NODE_OBJECT) ? lacks : REEL_LACK_SNAPSHOT;
    if (lacks) {
        /* What is drawn with a resampled texture is better than a resampled picture of it. */
        picture image = {0};
        if (lacks != REEL_LACK_EXACT_TEXTURES) {
            import_read_attachment_picture(self, &image, draw->json);
        }
        EMIT(self, standIn, import_image_value(self, &image), value_integer(lacks));
        picture_free(&image);
        import_spoil_target(self, lacks);
    }
}

static void follow_creation(importer *self, const import_command *command) {
    reel_kind kind = command->call.function->result.kind;
    void *object = import_object_of(self, kind, node_get(command->json, "result"));
    if (object && kind == REEL_KIND_FRAMEBUFFER) {
        ((import_framebuffer *)object)->was_created = true;
    } else if (object && kind == REEL_KIND_TEXTURE) {
        import_texture *texture = object;
        texture->knows_mipmaps = true;
        for (size_t face = 0; face < IMPORT_FACES; face++) {
            texture->faces[face] = (import_surface){.known = IMPORT_ALL_PLANES};
        }
    }
}

static void unbind_texture(importer *self, const import_texture *texture) {
    for (size_t unit = 0; unit <= IMPORT_MAX_UNITS; unit++) {
        for (size_t kind = 0; kind < 2; kind++) {
            texture_binding *binding = &self->page.textures[unit][kind];
            binding->texture = binding->texture == texture ? NULL : binding->texture;
        }
    }
}

static void forget_vertex_array(page_bindings *page) {
    page->element_buffer = NULL;
    for (size_t i = 0; i < IMPORT_MAX_ATTRIBUTES; i++) {
        page->attributes[i].buffer = NULL;
    }
}

static void follow_binding(importer *self, const import_command *command) {
    page_bindings *page = &self->page;
    uint32_t first = import_integer(command, 0);
    switch (command->call.function->opcode) {
    case REEL_OP_activeTexture:
        page->unit = first - GL_TEXTURE0 < IMPORT_MAX_UNITS ? first - GL_TEXTURE0 : page->unit;
        break;
    case REEL_OP_bindBuffer:
        *(first == GL_ARRAY_BUFFER ? &page->array_buffer : &page->element_buffer) =
            import_object_of(self, REEL_KIND_BUFFER, command->arguments[1]);
        break;
    case REEL_OP_deleteTexture:
        unbind_texture(self, import_object_of(self, REEL_KIND_TEXTURE, command->arguments[0]));
        break;
    default:
        forget_vertex_array(page);
        break;
    }
}

/* The calls that the companion, when there is one, tells in full. False for any other. */
static bool follow_resource_call(importer *self, const import_command *command, bool is_superseded) {
    void (*follow)(importer *, const import_command *) = NULL;
    switch (command->call.function->opcode) {
    case REEL_OP_createBuffer:
    case REEL_OP_createFramebuffer:
    case REEL_OP_createRenderbuffer:
    case REEL_OP_createTexture:
        follow = follow_creation;
        break;
    case REEL_OP_bufferData:
    case REEL_OP_bufferSubData:
        follow = import_upload_buffer;
        break;
    case REEL_OP_bindTexture:
    case REEL_OP_generateMipmap:
    case REEL_OP_texParameterf:
    case REEL_OP_texParameteri:
        follow = import_follow_texture;
        break;
    case REEL_OP_bindFramebuffer:
    case REEL_OP_drawBuffersWEBGL:
    case REEL_OP_framebufferRenderbuffer:
    case REEL_OP_framebufferTexture2D:
        follow = import_follow_target;
        break;
    case REEL_OP_activeTexture:
    case REEL_OP_bindBuffer:
    case REEL_OP_bindVertexArrayOES:
    case REEL_OP_deleteTexture:
        follow = follow_binding;
        break;
    default:
        follow = command->call.function->flags & REEL_FLAG_UPLOAD ? import_follow_texture : NULL;
        break;
    }
    if (follow && !is_superseded) {
        follow(self, command);
    }
    return follow != NULL;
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

static void follow_other_call(importer *self, const import_command *command) {
    const reel_function *function = command->call.function;
    reel_opcode opcode = function->opcode;
    if (opcode == REEL_OP_clear) {
        import_follow_clear(self, command);
    } else if (opcode == REEL_OP_getExtension) {
        const char *name = node_text_or_empty(command->arguments[0]);
        if (node_is(node_get(command->json, "result"), NODE_OBJECT)) {
            import_enable_extension(self, name, strlen(name));
        }
    } else if (opcode == REEL_OP_bindRenderbuffer || opcode == REEL_OP_renderbufferStorage) {
        import_follow_target(self, command);
    } else if (opcode == REEL_OP_getUniformLocation || function->flags & REEL_FLAG_UNIFORM) {
        import_follow_uniform(self, command);
    } else if (opcode >= REEL_OP_vertexAttrib1f && opcode <= REEL_OP_vertexAttribPointer) {
        import_follow_attribute(self, command);
    } else if (opcode == REEL_OP_enableVertexAttribArray || opcode == REEL_OP_disableVertexAttribArray ||
               opcode == REEL_OP_vertexAttribDivisorANGLE) {
        /* Each draw's snapshot has their outcome. */
    } else if (opcode == REEL_OP_flush || opcode == REEL_OP_finish ||
               (function->flags & REEL_FLAG_STATE && has_only_scalars(function))) {
        import_set(self, &command->call);
    } else if (function->flags & REEL_FLAG_QUERY) {
        /* Its answer may be about an object that the trace has in another form. */
        import_emit_note(self, command->json);
    }
}

void import_follow(importer *self, node *json, bool is_addition) {
    spector_pair shaders = spector_sources_follow(&self->sources, json);
    import_compile_new_shaders(self);
    import_command command;
    if (is_addition && node_text_is(node_get(json, "name"), "resize")) {
        node *size = node_get(json, "commandArguments");
        import_resize_canvas(self, (spector_size){(int)node_count(node_at(size, 0), PICTURE_MAX_SIDE, 0),
                                                  (int)node_count(node_at(size, 1), PICTURE_MAX_SIDE, 0)});
    } else if (!read_command(json, &command) &&
               !(command.call.function && command.call.function->flags & REEL_FLAG_DRAW)) {
        import_emit_note(self, json);
    } else if (command.call.function->flags & REEL_FLAG_DRAW) {
        follow_draw(self, &command, shaders);
    } else if (!follow_resource_call(self, &command, self->has_companion && !is_addition)) {
        follow_other_call(self, &command);
    }
}
