/* Which tagged values are well formed. Everything that reads a record relies on these checks. */
#include "codec/codec.h"

static bool type_suits(reel_kind kind, reel_type type) {
    bool is_typed_array = type >= REEL_TYPE_INT8 && type <= REEL_TYPE_FLOAT32;
    switch (kind) {
    case REEL_KIND_FLOATS:
        return type == REEL_TYPE_FLOAT32;
    case REEL_KIND_INTS:
        return type == REEL_TYPE_INT32;
    case REEL_KIND_ENUMS:
    case REEL_KIND_UINTS:
        return type == REEL_TYPE_UINT32;
    case REEL_KIND_STRING:
        return type == REEL_TYPE_STRING;
    case REEL_KIND_JSON:
    case REEL_KIND_STRINGS:
        return type == REEL_TYPE_JSON;
    case REEL_KIND_IMAGE:
        return type == REEL_TYPE_IMAGE;
    case REEL_KIND_VIEW:
        return is_typed_array || type == REEL_TYPE_OTHER_VIEW;
    case REEL_KIND_DATA:
        return is_typed_array || type == REEL_TYPE_OTHER_VIEW || type == REEL_TYPE_ARRAY_BUFFER;
    default:
        return is_typed_array || type <= REEL_TYPE_OBJECTS;
    }
}

reel_status codec_check_tagged(const reel_function *function, const reel_parameter *parameter,
                               const reel_value *value, reel_error *error) {
    bool suits = type_suits(parameter->kind, value->type) ||
                 (value->type == REEL_TYPE_NULL && parameter->nullable) ||
                 (value->type == REEL_TYPE_MISSING && parameter->kind != REEL_KIND_JSON);
    if (!suits) {
        return reel_error_set(error, REEL_ERROR_FORMAT, "%s: %s cannot be a value of type %u", function->name,
                              parameter->name, (unsigned)value->type);
    }
    uint32_t limit = value->type == REEL_TYPE_JSON ? CODEC_MAX_JSON : CODEC_MAX_PAYLOAD;
    if (value->size > limit) {
        return reel_error_set(error, REEL_ERROR_LIMIT, "%s: %s has %u bytes; the limit is %u", function->name,
                              parameter->name, value->size, limit);
    }
    bool has_part_element = value->size & (api_element_size(value->type) - 1);
    if (has_part_element || (value->type == REEL_TYPE_IMAGE && value->size < sizeof(reel_image))) {
        return reel_error_set(error, REEL_ERROR_FORMAT, "%s: %s cannot be %u bytes long", function->name,
                              parameter->name, value->size);
    }
    return REEL_OK;
}
