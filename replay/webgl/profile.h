/* What an implementation offers and chooses. A context needs nothing else to know. */
#ifndef WEBGL_PROFILE_H
#define WEBGL_PROFILE_H

#include "api/formats.h"
#include "glsl/compile.h"

/* The most that the state can hold. A profile's limits are cut to these. */
enum {
    WEBGL_MAX_ATTRIBUTES = 32,
    WEBGL_MAX_TEXTURE_UNITS = 256,
    WEBGL_MAX_DRAW_BUFFERS = 16,
    WEBGL_MAX_UNIFORM_BINDINGS = 256,
    WEBGL_MAX_FEEDBACK_BUFFERS = 16,
    WEBGL_MAX_LEVELS = 16,
    WEBGL_MAX_SAMPLES = 32,
};

/* The numbers that an implementation may choose freely: fractions, very large ones and negative ones. */
typedef enum webgl_number {
    NUMBER_CLIENT_WAIT,
    NUMBER_SERVER_WAIT,
    NUMBER_QUICK_VERTICES,
    NUMBER_QUICK_INDICES,
    NUMBER_LEAST_TEXEL_OFFSET,
    NUMBER_LEAST_INTERPOLATION_OFFSET,
    NUMBER_MOST_INTERPOLATION_OFFSET,
    WEBGL_NUMBER_COUNT,
} webgl_number;

typedef struct webgl_number_row {
    uint32_t name;
    uint32_t extension;
    double usual;
} webgl_number_row;

extern const webgl_number_row webgl_numbers[WEBGL_NUMBER_COUNT];

typedef struct webgl_profile {
    uint32_t version;           /* Of WebGL: 1 or 2. */
    uint64_t extensions;        /* A bit for each api_extension that it offers. */
    uint64_t hidden_extensions; /* Not offered, but still enabled by one that brings them with it. */
    glsl_limits shaders;
    uint32_t max_texture_size;
    uint32_t max_cube_map_size;
    uint32_t max_3d_texture_size;
    uint32_t max_array_layers;
    uint32_t max_lod_bias;
    uint32_t max_renderbuffer_size;
    uint32_t max_color_attachments;
    uint32_t max_anisotropy;
    uint32_t subpixel_bits;
    uint32_t max_viewport[2];
    uint32_t max_uniform_bindings;
    uint32_t uniform_alignment;
    uint32_t max_element_index;
    uint32_t max_uniform_components[2];          /* By reel_stage, as is the next. */
    uint32_t max_combined_uniform_components[2]; /* With those of the blocks. */
    uint32_t max_varying_components;
    uint32_t interpolation_bits;
    double numbers[WEBGL_NUMBER_COUNT]; /* Beside webgl_numbers. */
    float line_width[2]; /* The least and the most. Infinity leaves the most to the back end. */
    float point_size[2];
    uint32_t samples; /* Of a drawing buffer that asks for antialiasing. */
    uint32_t max_samples;
    uint32_t max_views;
    uint64_t sample_counts; /* A bit for each number of samples that a renderbuffer can have, 0 among them. */
    uint64_t
        format_sample_counts[WEBGL_FORMAT_COUNT]; /* For the rows of webgl_formats that differ; else 0. */
    bool clears_invalidated; /* An image that is invalidated whole gets its initial contents. */
    bool shortens_blits;     /* See images/long_blits.h. */
    bool mediump_is_highp;
    bool clips_points;                   /* It drops a point whose centre is outside the view. */
    bool undrawable[WEBGL_FORMAT_COUNT]; /* The rows of webgl_formats that it will not draw to. */
} webgl_profile;

/* A limit that is one whole number. */
typedef struct webgl_limit {
    uint32_t name;
    uint32_t extension;
    uint32_t offset; /* In the profile. */
    uint32_t least;  /* That the specification allows. */
    uint32_t usual;
    uint32_t most;
} webgl_limit;

/* Ends with an empty row. */
extern const webgl_limit webgl_limits[];

/* NULL for any other name. */
const webgl_limit *webgl_find_limit(uint32_t name);

/* Every extension, and the limits of a desktop GPU. */
webgl_profile webgl_usual_profile(void);

/* Those that a shader is compiled with. */
glsl_limits webgl_shader_limits(const webgl_profile *profile);

uint32_t webgl_get_limit(const webgl_profile *profile, const webgl_limit *limit);

/* Cuts the value to what the state can hold. */
void webgl_set_limit(webgl_profile *profile, const webgl_limit *limit, double value);

#endif
