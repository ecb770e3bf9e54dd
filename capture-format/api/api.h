/* The tables that are generated from the API description, and look-ups in them. */
#ifndef API_API_H
#define API_API_H

#include "api_extensions.h"

#include <glreel/constants.h>
#include <glreel/record.h>

enum {
    API_OPCODE_LIMIT = 1024, /* Required records have opcodes below this. */
    API_OPTIONAL_OPCODE = 0x8000,
};

/* What may stand in place of an extension, to say who has something. */
enum {
    WEBGL_CORE = API_EXTENSION_COUNT, /* Every context. */
    WEBGL_1,                          /* That version alone, as is the next. */
    WEBGL_2,
    WEBGL_NEVER,
};

/* Which versions of WebGL offer an extension. */
typedef enum api_offer {
    API_OFFER_BOTH,
    API_OFFER_WEBGL1,
    API_OFFER_WEBGL2,
    API_OFFER_PROMOTED, /* WebGL 1 offers it, and its rules always hold in WebGL 2. */
} api_offer;

typedef struct api_constant {
    uint32_t value;
    const char *name;
    uint32_t version; /* Of WebGL: the first that knows it by this name. */
} api_constant;

extern const reel_function api_functions[]; /* By opcode. */
extern const size_t api_function_count;
extern const reel_function *const api_required_functions[API_OPCODE_LIMIT];
extern const api_constant api_constants[]; /* By value. */
extern const size_t api_constant_count;
extern const char *const api_extension_names[API_EXTENSION_COUNT];
extern const api_offer api_extension_offers[API_EXTENSION_COUNT];

/* The first row of that name, or NULL. Its overloads of WebGL 1 follow it in api_functions. */
const reel_function *api_function_by_name(const char *name);

bool api_constant_by_name(const char *name, uint32_t *value);

/* Ignores case, as getExtension does. API_EXTENSION_COUNT for an unknown name. */
api_extension api_extension_by_name(const char *name, size_t length);

static inline bool api_kind_is_object(reel_kind kind) {
    return kind >= REEL_KIND_OBJECT && kind < REEL_KIND_ANY;
}

/* "buffer", "texture" and so on. */
const char *api_object_kind_name(reel_kind kind);

/* The size of one element of an array type; 1 for the other types that hold bytes. */
size_t api_element_size(reel_type type);

/* Element `index` of an array value. */
double api_element(const reel_value *array, size_t index);

/* NULL unless the image value is an upload that the browser refused. */
static inline const reel_refusal *api_refusal(const reel_value *value) {
    const reel_image *image = value->data;
    bool has_size = value->type == REEL_TYPE_IMAGE && value->size == sizeof *image + sizeof(reel_refusal);
    return has_size && image && image->width == 0 && image->height == 0 ? (const reel_refusal *)(image + 1)
                                                                        : NULL;
}

/* Makers of values. */

static inline reel_value value_integer(int64_t integer) {
    return (reel_value){.type = REEL_TYPE_INTEGER, .integer = integer};
}

static inline reel_value value_bool(bool truth) {
    return (reel_value){.type = REEL_TYPE_BOOL, .integer = truth};
}

static inline reel_value value_number(double number) {
    return (reel_value){.type = REEL_TYPE_NUMBER, .number = number};
}

static inline reel_value value_object(uint32_t id) {
    return (reel_value){.type = REEL_TYPE_OBJECT, .integer = id};
}

static inline reel_value value_bytes(reel_type type, const void *data, size_t size) {
    return (reel_value){.type = type, .size = (uint32_t)size, .data = data};
}

#endif
