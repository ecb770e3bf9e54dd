/* The calls that only ask. They read broadly: precision here would save a trimmed trace few calls. */
#include "webgl/access/lister.h"

static void list_parameter(const lister *list) {
    uint32_t context = list->context->id;
    uint32_t name = list_argument(list, 0);
    switch (name) {
    case GL_ELEMENT_ARRAY_BUFFER_BINDING:
        list_bound_buffer(list, GL_ELEMENT_ARRAY_BUFFER);
        return;
    case GL_TEXTURE_BINDING_2D:
    case GL_TEXTURE_BINDING_CUBE_MAP:
        list_bound_texture(list, name == GL_TEXTURE_BINDING_2D ? GL_TEXTURE_2D : GL_TEXTURE_CUBE_MAP);
        return;
    case GL_IMPLEMENTATION_COLOR_READ_FORMAT:
    case GL_IMPLEMENTATION_COLOR_READ_TYPE:
        list_target_layout(list);
        list_write(list, context, SLOT_READ_FORMAT, name == GL_IMPLEMENTATION_COLOR_READ_TYPE);
        return;
    default:
        list_read(list, context, SLOT_CAPABILITY, SLOT_EVERY);
        list_read(list, context, SLOT_SETTING, SLOT_EVERY);
        list_read(list, context, SLOT_BINDING, SLOT_EVERY);
        list_target_layout(list);
    }
}

static void list_attribute(const lister *list) {
    uint32_t owner = list_bound_vertex_array(list);
    uint32_t index = list_argument(list, 0);
    list_read(list, owner, SLOT_ATTRIBUTE_ENABLED, index);
    list_read(list, owner, SLOT_ATTRIBUTE_POINTER, index);
    list_read(list, owner, SLOT_ATTRIBUTE_DIVISOR, index);
    list_read(list, list->context->id, SLOT_ATTRIBUTE_VALUE, index);
}

static void list_shader_or_program(const lister *list) {
    uint32_t id = list_argument(list, 0);
    list_read(list, id, SLOT_SOURCE, 0);
    list_read(list, id, SLOT_ATTACHMENT, SLOT_EVERY);
    list_read(list, id, SLOT_BUILD, 0);
    list_read(list, id, SLOT_VALIDATION, 0);
}

bool list_queries(const lister *list) {
    const reel_function *function = list->record->function;
    uint32_t first = list_argument(list, 0);
    switch (function->opcode) {
    case REEL_OP_getParameter:
        list_parameter(list);
        return true;
    case REEL_OP_isEnabled:
        list_read(list, list->context->id, SLOT_CAPABILITY, SLOT_EVERY);
        return true;
    case REEL_OP_checkFramebufferStatus:
    case REEL_OP_getFramebufferAttachmentParameter:
        list_target_layout(list);
        return true;
    case REEL_OP_getBufferParameter:
        list_read(list, webgl_id(list_bound_buffer(list, first)), SLOT_STORAGE, 0);
        return true;
    case REEL_OP_getTexParameter:
        list_read(list, webgl_id(list_bound_texture(list, first)), SLOT_TEXTURE_PARAMETER, SLOT_EVERY);
        return true;
    case REEL_OP_getRenderbufferParameter:
        list_binding(list, ACCESS_READ, BINDING_RENDERBUFFER);
        list_read(list, webgl_id(list->context->renderbuffer), SLOT_STORAGE, 0);
        return true;
    case REEL_OP_getVertexAttrib:
    case REEL_OP_getVertexAttribOffset:
        list_attribute(list);
        return true;
    case REEL_OP_getUniform:
        list_read(list, first, SLOT_BUILD, 0);
        list_read(list, first, SLOT_UNIFORM, SLOT_EVERY);
        list_read(list, first, SLOT_INACTIVE_UNIFORM, SLOT_EVERY);
        return true;
    case REEL_OP_getQueryEXT:
    case REEL_OP_getQueryObjectEXT:
        list_binding(list, ACCESS_READ, BINDING_QUERY);
        return true;
    default:
        break;
    }
    reel_kind subject = function->parameter_count ? function->parameters[0].kind : REEL_KIND_VOID;
    bool is_about_code = subject == REEL_KIND_SHADER || subject == REEL_KIND_PROGRAM;
    if (is_about_code) {
        list_shader_or_program(list);
    }
    return is_about_code;
}
