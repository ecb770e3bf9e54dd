/* Look-ups in the generated tables. */
#include "api/api.h"

#include <string.h>
#include <strings.h>

const reel_function *reel_function_by_opcode(uint32_t opcode) {
    if (opcode < API_OPCODE_LIMIT) {
        return api_required_functions[opcode];
    }
    for (size_t i = api_function_count; i-- > 0 && (uint32_t)api_functions[i].opcode >= opcode;) {
        if ((uint32_t)api_functions[i].opcode == opcode) {
            return &api_functions[i];
        }
    }
    return NULL;
}

const reel_function *api_function_by_name(const char *name) {
    for (size_t i = 0; i < api_function_count; i++) {
        if (strcmp(api_functions[i].name, name) == 0) {
            return &api_functions[i];
        }
    }
    return NULL;
}

/* Small numbers have several names, or are not constants at all. */
static const char *small_enum_name(uint32_t value, reel_group group) {
    static const char *const primitives[] = {
        "POINTS", "LINES", "LINE_LOOP", "LINE_STRIP", "TRIANGLES", "TRIANGLE_STRIP", "TRIANGLE_FAN",
    };
    switch (group) {
    case REEL_GROUP_PRIMITIVE:
        return primitives[value];
    case REEL_GROUP_BLEND:
        if (value == GL_ONE) {
            return "ONE";
        }
        return value == GL_ZERO ? "ZERO" : NULL;
    case REEL_GROUP_BUFFER:
        return value == GL_NONE ? "NONE" : NULL;
    case REEL_GROUP_ERROR:
        return value == GL_NO_ERROR ? "NO_ERROR" : NULL;
    default:
        return NULL;
    }
}

const char *reel_enum_name(uint32_t value, reel_group group) {
    if (group == REEL_GROUP_NONE) {
        return NULL;
    }
    if (value <= GL_TRIANGLE_FAN) {
        return small_enum_name(value, group);
    }
    size_t low = 0;
    size_t high = api_constant_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (api_constants[middle].value < value) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < api_constant_count && api_constants[low].value == value ? api_constants[low].name : NULL;
}

bool api_constant_by_name(const char *name, uint32_t *value) {
    for (size_t i = 0; i < api_constant_count; i++) {
        if (api_constants[i].name[0] == name[0] && strcmp(api_constants[i].name, name) == 0) {
            *value = api_constants[i].value;
            return true;
        }
    }
    return false;
}

api_extension api_extension_by_name(const char *name, size_t length) {
    api_extension extension = 0;
    for (; extension < API_EXTENSION_COUNT; extension++) {
        const char *known = api_extension_names[extension];
        if (strlen(known) == length && strncasecmp(known, name, length) == 0) {
            break;
        }
    }
    return extension;
}

const char *api_object_kind_name(reel_kind kind) {
    static const char *const names[REEL_KIND_ANY] = {
        [REEL_KIND_CONTEXT] = "context",           [REEL_KIND_BUFFER] = "buffer",
        [REEL_KIND_FRAMEBUFFER] = "framebuffer",   [REEL_KIND_PROGRAM] = "program",
        [REEL_KIND_RENDERBUFFER] = "renderbuffer", [REEL_KIND_SHADER] = "shader",
        [REEL_KIND_TEXTURE] = "texture",           [REEL_KIND_LOCATION] = "location",
        [REEL_KIND_VERTEXARRAY] = "vertexarray",   [REEL_KIND_QUERY] = "query",
        [REEL_KIND_SAMPLER] = "sampler",           [REEL_KIND_SYNC] = "sync",
        [REEL_KIND_FEEDBACK] = "feedback",
    };
    return kind < REEL_KIND_ANY && names[kind] ? names[kind] : "object";
}

size_t api_element_size(reel_type type) {
    switch (type) {
    case REEL_TYPE_INT16:
    case REEL_TYPE_UINT16:
        return 2;
    case REEL_TYPE_OBJECTS:
    case REEL_TYPE_INT32:
    case REEL_TYPE_UINT32:
    case REEL_TYPE_FLOAT32:
        return 4;
    default:
        return 1;
    }
}

double api_element(const reel_value *array, size_t index) {
    switch (array->type) {
    case REEL_TYPE_INT8:
        return ((const int8_t *)array->data)[index];
    case REEL_TYPE_INT16:
        return ((const int16_t *)array->data)[index];
    case REEL_TYPE_UINT16:
        return ((const uint16_t *)array->data)[index];
    case REEL_TYPE_INT32:
        return ((const int32_t *)array->data)[index];
    case REEL_TYPE_OBJECTS:
    case REEL_TYPE_UINT32:
        return ((const uint32_t *)array->data)[index];
    case REEL_TYPE_FLOAT32:
        return ((const float *)array->data)[index];
    default:
        return ((const uint8_t *)array->data)[index];
    }
}
