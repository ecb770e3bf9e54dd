/* The texture unit: cube faces, the level of detail, wrapping and filtering. */
#include "tinygpu.h"

#include <math.h>

/* A place on one face, with s and t from 0 to 1. A 2D texture has only face 0. */
typedef struct spot {
    int face;
    float s;
    float t;
} spot;

/* For each face of a cube, the directions in which it lies, and in which its s and t grow. */
static const struct {
    float out[3];
    float s[3];
    float t[3];
} FACES[6] = {
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
};

static float along(const float axis[3], vec4 direction) {
    return axis[X] * direction.at[X] + axis[Y] * direction.at[Y] + axis[Z] * direction.at[Z];
}

static spot project_on_face(int face, vec4 direction) {
    float scale = 0.5f / along(FACES[face].out, direction);
    return (spot){face, along(FACES[face].s, direction) * scale + 0.5f,
                  along(FACES[face].t, direction) * scale + 0.5f};
}

static spot project_on_cube(vec4 direction) {
    int axis = fabsf(direction.at[X]) > fabsf(direction.at[Y]) ? X : Y;
    axis = fabsf(direction.at[axis]) > fabsf(direction.at[Z]) ? axis : Z;
    return project_on_face(2 * axis + (direction.at[axis] < 0), direction);
}

static const plane *plane_at(const reel_gpu_texture *texture, int face, int level) {
    const image *own = texture->image->object.own;
    return &own->planes[face][level];
}

/* The texel that a coordinate, counted in texels, falls in. Floats tell no more than 2^24 of them apart. */
static int texel_index(float coordinate) {
    return (int)clamp(floorf(coordinate), -(1 << 24), 1 << 24);
}

static int wrap(uint32_t mode, int index, int size) {
    if (mode == GL_CLAMP_TO_EDGE) {
        return index < 0 ? 0 : index < size ? index : size - 1;
    }
    /* WebGL 1 repeats only sizes that are powers of two. */
    bool is_mirrored = mode == GL_MIRRORED_REPEAT && index & size;
    return (is_mirrored ? ~index : index) & (size - 1);
}

/* Past the edge of a face lies the next one, so that filtering leaves no seam. */
static vec4 cube_texel(const reel_gpu_texture *texture, int face, int level, int x, int y) {
    int size = plane_at(texture, face, level)->width;
    int inner_x = wrap(GL_CLAMP_TO_EDGE, x, size);
    int inner_y = wrap(GL_CLAMP_TO_EDGE, y, size);
    if (x != inner_x && y != inner_y) {
        /* Only three texels meet at a corner, and their mean stands in for the fourth. */
        vec4 beside = mix(cube_texel(texture, face, level, x, inner_y),
                          cube_texel(texture, face, level, inner_x, y), 0.5f);
        return mix(beside, cube_texel(texture, face, level, inner_x, inner_y), 1 / 3.0f);
    }
    if (x != inner_x || y != inner_y) {
        float s = (float)(2 * x + 1) / (float)size - 1;
        float t = (float)(2 * y + 1) / (float)size - 1;
        vec4 direction = {{0}};
        for (int i = X; i <= Z; i++) {
            direction.at[i] = FACES[face].out[i] + s * FACES[face].s[i] + t * FACES[face].t[i];
        }
        spot beyond = project_on_cube(direction);
        face = beyond.face;
        x = wrap(GL_CLAMP_TO_EDGE, texel_index(beyond.s * (float)size), size);
        y = wrap(GL_CLAMP_TO_EDGE, texel_index(beyond.t * (float)size), size);
    }
    return *texel_at(plane_at(texture, face, level), x, y);
}

static vec4 texel(const reel_gpu_texture *texture, int face, int level, int x, int y) {
    if (texture->target == GL_TEXTURE_CUBE_MAP) {
        return cube_texel(texture, face, level, x, y);
    }
    const plane *pixels = plane_at(texture, face, level);
    return *texel_at(pixels, wrap(texture->sampling->wrap_s, x, pixels->width),
                     wrap(texture->sampling->wrap_t, y, pixels->height));
}

static vec4 sample_level(const reel_gpu_texture *texture, spot place, int level, bool is_linear) {
    const plane *pixels = plane_at(texture, place.face, level);
    float u = place.s * (float)pixels->width;
    float v = place.t * (float)pixels->height;
    if (!is_linear) {
        return texel(texture, place.face, level, texel_index(u), texel_index(v));
    }
    /* The four texels whose centres are around the place. */
    int x = texel_index(u - 0.5f);
    int y = texel_index(v - 0.5f);
    float across = (float)clamp(u - 0.5f - (float)x, 0, 1);
    float up = (float)clamp(v - 0.5f - (float)y, 0, 1);
    vec4 rows[2];
    for (int row = 0; row < 2; row++) {
        rows[row] = mix(texel(texture, place.face, level, x, y + row),
                        texel(texture, place.face, level, x + 1, y + row), across);
    }
    return mix(rows[0], rows[1], up);
}

static vec4 sample_at(const reel_gpu_texture *texture, spot place, float detail) {
    uint32_t filter = detail > 0 ? texture->sampling->min_filter : texture->sampling->mag_filter;
    float level = (float)clamp(detail, 0, texture->last_level);
    switch (filter) {
    case GL_NEAREST:
    case GL_LINEAR:
        return sample_level(texture, place, 0, filter == GL_LINEAR);
    case GL_NEAREST_MIPMAP_NEAREST:
    case GL_LINEAR_MIPMAP_NEAREST:
        return sample_level(texture, place, (int)(level + 0.5f), filter == GL_LINEAR_MIPMAP_NEAREST);
    default: {
        bool is_linear = filter == GL_LINEAR_MIPMAP_LINEAR;
        return mix(sample_level(texture, place, (int)floorf(level), is_linear),
                   sample_level(texture, place, (int)ceilf(level), is_linear), level - floorf(level));
    }
    }
}

/* The base 2 logarithm of the texels between two neighbouring pixels, whichever way they lie further apart.
 */
static float level_of_detail(const reel_gpu_texture *texture, const spot places[3]) {
    const plane *base = plane_at(texture, 0, 0);
    float squares[2];
    for (int i = 0; i < 2; i++) {
        float u = (places[i + 1].s - places[0].s) * (float)base->width;
        float v = (places[i + 1].t - places[0].t) * (float)base->height;
        squares[i] = u * u + v * v;
    }
    return 0.5f * log2f(fmaxf(squares[0], squares[1]));
}

quad_register sample_quad(const reel_gpu_texture *texture, reel_arb_opcode opcode,
                          const quad_register *source) {
    quad_register texels;
    if (!texture->image) {
        set_all_threads(&texels, (vec4){{0, 0, 0, 1}});
        return texels;
    }
    spot spots[THREADS];
    spot on_first_face[THREADS]; /* Distances mean something only within one face. */
    for (int thread = 0; thread < THREADS; thread++) {
        vec4 place = get_thread(source, thread);
        for (int i = X; i <= Z && opcode == REEL_ARB_TXP; i++) {
            place.at[i] /= place.at[W];
        }
        if (texture->target == GL_TEXTURE_CUBE_MAP) {
            spots[thread] = project_on_cube(place);
            on_first_face[thread] = project_on_face(spots[0].face, place);
        } else {
            spots[thread] = on_first_face[thread] = (spot){0, place.at[X], place.at[Y]};
        }
    }
    float detail = opcode == REEL_ARB_TXL ? 0 : level_of_detail(texture, on_first_face);
    for (int thread = 0; thread < THREADS; thread++) {
        float bias = opcode == REEL_ARB_TXB || opcode == REEL_ARB_TXL ? source->of[W][thread] : 0;
        set_thread(&texels, thread, sample_at(texture, spots[thread], detail + bias));
    }
    return texels;
}
