/* The formats of textures and renderbuffers that WebGL and its extensions know. */
#ifndef API_FORMATS_H
#define API_FORMATS_H

#include "api/types.h"

enum {
    WEBGL_FORMAT_COUNT = 155
};

typedef enum webgl_channel {
    WEBGL_RED = 1 << 0, /* Or luminance. */
    WEBGL_GREEN = 1 << 1,
    WEBGL_BLUE = 1 << 2,
    WEBGL_ALPHA = 1 << 3,
    WEBGL_DEPTH = 1 << 4,
    WEBGL_STENCIL = 1 << 5,
    WEBGL_RGB = WEBGL_RED | WEBGL_GREEN | WEBGL_BLUE,
    WEBGL_RGBA = WEBGL_RGB | WEBGL_ALPHA,
} webgl_channel;

typedef enum webgl_format_use {
    WEBGL_FOR_TEXTURES, /* Unsized. WebGL 2 has those that need no extension. */
    WEBGL_FOR_COMPRESSED_TEXTURES,
    WEBGL_FOR_RENDERBUFFERS, /* Of WebGL 1. */
    WEBGL_FOR_SIZED_IMAGES,  /* The textures and renderbuffers of WebGL 2. */
} webgl_format_use;

/* Rows are static, so two images have the same format when their pointers are equal. */
typedef struct webgl_format {
    webgl_format_use use;
    uint32_t format; /* As the page names it: RGBA, COMPRESSED_RGB_S3TC_DXT1_EXT, RGBA4. */
    uint32_t type;   /* Of its components; 0 for a compressed format. */
    uint32_t sized;  /* The sized internal format of OpenGL ES 3 that holds it; 0 when there is none. */
    /* GL_UNSIGNED_NORMALIZED, GL_SIGNED_NORMALIZED, GL_FLOAT, GL_INT or GL_UNSIGNED_INT. Depth's, with
     * stencil. */
    uint32_t component;
    uint8_t extension;
    uint8_t drawn_with;    /* The extension that lets it be a colour buffer. See webgl_can_draw_to. */
    uint8_t filtered_with; /* The one that lets it be sampled with interpolation. */
    uint8_t channels;
    uint8_t bits[6]; /* In the order of the webgl_channel bits. */
    uint8_t size;    /* Of a pixel, or of a compressed block. */
    uint8_t block_width;
    uint8_t block_height;
} webgl_format;

extern const webgl_format webgl_formats[WEBGL_FORMAT_COUNT];

/* NULL when there is none. `type` counts only for WEBGL_FOR_TEXTURES. */
const webgl_format *webgl_find_format(webgl_format_use use, uint32_t format, uint32_t type);

/* The format and type of pixels in the page's memory. */
typedef struct webgl_layout {
    uint32_t format;
    uint32_t type;
} webgl_layout;

/* Pixels that may be uploaded to a sized format. A format's own type comes first. */
typedef struct webgl_combination {
    uint32_t sized;
    webgl_layout layout;
} webgl_combination;

/* Ends with an empty row. */
extern const webgl_combination webgl_combinations[];

/* Whether pixels of this layout may be uploaded to an image of this format in WebGL 2. */
bool webgl_format_takes(const webgl_format *format, webgl_layout layout);

/* The layout that holds an uncompressed format without loss. Its pixels have the format's `size`. */
webgl_layout webgl_own_layout(const webgl_format *format);

/* The bytes of one pixel; 0 for an unknown format or type. */
uint32_t webgl_layout_size(webgl_layout layout);

/* The bytes of one component, or of a packed pixel; 0 for an unknown type. */
uint32_t webgl_pixel_type_size(uint32_t type);

/* The typed array that goes with a type of pixel. REEL_TYPE_NULL when none does. */
reel_type api_array_type(uint32_t type);

/* The bytes of an image with tightly packed rows. */
uint64_t webgl_image_size(const webgl_format *format, uint32_t width, uint32_t height);

/* The bits of one webgl_channel. The format may be NULL. */
static inline uint32_t webgl_channel_bits(const webgl_format *format, uint32_t channel) {
    return format ? format->bits[__builtin_ctz(channel)] : 0;
}

static inline bool webgl_format_is_color(const webgl_format *format) {
    return format->channels & WEBGL_RGBA;
}

/* Both are about colour alone. */
static inline bool webgl_format_is_float(const webgl_format *format) {
    return format->component == GL_FLOAT && webgl_format_is_color(format);
}

static inline bool webgl_format_is_integer(const webgl_format *format) {
    return (format->component == GL_INT || format->component == GL_UNSIGNED_INT) &&
           webgl_format_is_color(format);
}

/* The bytes of the RGBA pixel that a colour buffer is read as: floats, 32-bit integers or bytes. */
static inline size_t webgl_read_pixel_size(const webgl_format *format) {
    return webgl_format_is_float(format) || webgl_format_is_integer(format) ? 4 * sizeof(float) : 4;
}

/* WebGL 1's extensions leave it open whether floats without alpha can be drawn to. */
static inline bool webgl_format_is_rgb_float(const webgl_format *format) {
    return format && webgl_format_is_float(format) && format->channels == WEBGL_RGB &&
           format->use != WEBGL_FOR_SIZED_IMAGES;
}

static inline bool webgl_format_is_srgb(const webgl_format *format) {
    return format->sized == GL_SRGB8 || format->sized == GL_SRGB8_ALPHA8;
}

#endif
