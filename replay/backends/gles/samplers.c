/* How textures are sampled: the bindings of units, and the parameters of textures and sampler objects. */
#include "gles/context.h"

#include <stdlib.h>

static const reel_gpu_sampling initial_sampling = {
    GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR, GL_REPEAT, GL_REPEAT, GL_REPEAT, GL_NONE, GL_LEQUAL, -1000, 1000, 1};

gles_image *gles_image_of(reel_gpu *gpu, reel_gpu_image *image) {
    if (!image->object.own) {
        gles_image *own = image->object.own = gles_allocate(gpu, sizeof *own);
        if (own) {
            *own = (gles_image){.sampling = initial_sampling, .max_level = REEL_GPU_MAX_LEVELS};
            gles_announce(gpu, &image->object);
            (image->target == GL_RENDERBUFFER ? gl_of(gpu)->GenRenderbuffers
                                              : gl_of(gpu)->GenTextures)(1, &own->name);
        }
    }
    return image->object.own;
}

static size_t kind_of(GLenum target) {
    switch (target) {
    case GL_TEXTURE_2D:
        return 0;
    case GL_TEXTURE_CUBE_MAP:
        return 1;
    default:
        return target == GL_TEXTURE_3D ? 2 : 3;
    }
}

/* GL unbinds a texture that is deleted, and may give its name out again. */
void gles_destroy_image(gles_context *native, const reel_gpu_image *image) {
    gles_image *own = image->object.own;
    for (size_t unit = 0; image->target != GL_RENDERBUFFER && unit < REEL_GPU_MAX_UNITS; unit++) {
        GLuint *bound = &native->textures[unit][kind_of(image->target)];
        *bound = *bound == own->name ? 0 : *bound;
    }
    (image->target == GL_RENDERBUFFER ? native->gl.DeleteRenderbuffers
                                      : native->gl.DeleteTextures)(1, &own->name);
    free(own);
}

static void activate(gles_context *native, uint32_t unit) {
    if (native->active_unit != unit) {
        native->active_unit = unit;
        native->gl.ActiveTexture(GL_TEXTURE0 + unit);
    }
}

static void bind_texture(gles_context *native, uint32_t unit, GLenum target, GLuint texture) {
    GLuint *bound = &native->textures[unit][kind_of(target)];
    if (*bound != texture) {
        *bound = texture;
        activate(native, unit);
        native->gl.BindTexture(target, texture);
    }
}

/* The texture is bound to the unit. */
static void send_levels(reel_gpu *gpu, uint32_t unit, const reel_gpu_image *image) {
    gles_image *own = image->object.own;
    if (own->base_level != image->base_level || (own->max_level != image->max_level && gpu->webgl == 2)) {
        own->base_level = image->base_level;
        own->max_level = gpu->webgl == 2 ? image->max_level : own->max_level;
        activate(gles_of(gpu), unit);
        gl_of(gpu)->TexParameteri(image->target, GL_TEXTURE_BASE_LEVEL, (GLint)own->base_level);
        gl_of(gpu)->TexParameteri(image->target, GL_TEXTURE_MAX_LEVEL, (GLint)own->max_level);
    }
}

bool gles_bind_for_writing(reel_gpu *gpu, reel_gpu_image *image) {
    gles_context *native = gles_of(gpu);
    const gles_image *own = gles_image_of(gpu, image);
    if (own) {
        bind_texture(native, native->active_unit, image->target, own->name);
        send_levels(gpu, native->active_unit, image);
    }
    return own != NULL;
}

/* To a sampler object, or with none to the texture that is bound to the active unit. */
static void send_sampling(reel_gpu *gpu, GLuint sampler, GLenum target, reel_gpu_sampling *from,
                          const reel_gpu_sampling *to) {
    const struct {
        GLenum name;
        float from;
        float to;
        const char *extension;
    } parameters[] = {
#define PARAMETER(name, field, extension) {GL_TEXTURE_##name, (float)from->field, (float)to->field, extension}
#define WRAP(name, field)                                                                                    \
    PARAMETER(name, field,                                                                                   \
              to->field == GL_MIRROR_CLAMP_TO_EDGE_EXT ? "EXT_texture_mirror_clamp_to_edge" : NULL)
        PARAMETER(MIN_FILTER, min_filter, NULL),
        PARAMETER(MAG_FILTER, mag_filter, NULL),
        WRAP(WRAP_S, wrap_s),
        WRAP(WRAP_T, wrap_t),
        WRAP(WRAP_R, wrap_r),
        PARAMETER(COMPARE_MODE, compare_mode, NULL),
        PARAMETER(COMPARE_FUNC, compare_func, NULL),
        PARAMETER(MIN_LOD, min_lod, NULL),
        PARAMETER(MAX_LOD, max_lod, NULL),
        PARAMETER(MAX_ANISOTROPY_EXT, max_anisotropy, "EXT_texture_filter_anisotropic"),
#undef WRAP
#undef PARAMETER
    };
    for (size_t i = 0; i < COUNT_OF(parameters); i++) {
        if (parameters[i].from == parameters[i].to) {
            continue;
        }
        if (sampler) {
            gl_of(gpu)->SamplerParameterf(sampler, parameters[i].name, parameters[i].to);
        } else {
            gl_of(gpu)->TexParameterf(target, parameters[i].name, parameters[i].to);
        }
        if (parameters[i].extension) {
            gles_check_errors(gpu, parameters[i].extension);
        }
    }
    *from = *to;
}

static bool samplings_differ(const reel_gpu_sampling *first, const reel_gpu_sampling *second) {
    return memcmp((const void *)first, (const void *)second, sizeof *first) != 0;
}

/* Each unit has one sampler object, which stands for whichever of the page's is bound there. */
static void use_sampler(reel_gpu *gpu, const reel_gpu_texture *texture) {
    gles_sampler *sampler = &gles_of(gpu)->samplers[texture->unit];
    if (texture->has_sampler && !sampler->name) {
        gl_of(gpu)->GenSamplers(1, &sampler->name);
        sampler->sampling = initial_sampling;
    }
    if (texture->has_sampler != sampler->is_bound) {
        sampler->is_bound = texture->has_sampler;
        gl_of(gpu)->BindSampler(texture->unit, sampler->is_bound ? sampler->name : 0);
    }
    if (texture->has_sampler && samplings_differ(&sampler->sampling, texture->sampling)) {
        send_sampling(gpu, sampler->name, 0, &sampler->sampling, texture->sampling);
    }
}

static void check_filtering(reel_gpu *gpu, const reel_gpu_texture *texture) {
    const gles_driver *driver = driver_of(gpu);
    const reel_gpu_sampling *sampling = texture->sampling;
    bool interpolates =
        sampling->mag_filter != GL_NEAREST ||
        (sampling->min_filter != GL_NEAREST && sampling->min_filter != GL_NEAREST_MIPMAP_NEAREST);
    if (interpolates && texture->format->type == GL_FLOAT && gles_is_float_color(texture->format)) {
        gles_require(gpu, driver->filters_floats, "OES_texture_float_linear");
    } else if (interpolates && texture->format->type == GL_HALF_FLOAT_OES) {
        gles_require(gpu, driver->filters_half_floats, "OES_texture_half_float_linear");
    }
}

static void send_parameters(reel_gpu *gpu, const reel_gpu_texture *texture) {
    const gles_driver *driver = driver_of(gpu);
    gles_image *own = texture->image->object.own;
    reel_gpu_sampling wanted = *texture->sampling;
    /* ES 3 samples a sized depth texture as black unless it is NEAREST, which WebGL 1 lets stand for any
     * filter. */
    if (texture->format->bits[REEL_GPU_DEPTH] && gpu->webgl == 1 && !driver->is_desktop &&
        !driver->has_unsized_depth) {
        wanted.min_filter = wanted.mag_filter = GL_NEAREST;
    }
    if (!texture->has_sampler && samplings_differ(&own->sampling, &wanted)) {
        activate(gles_of(gpu), texture->unit);
        send_sampling(gpu, 0, texture->target, &own->sampling, &wanted);
    }
    if (own->reads_stencil != texture->reads_stencil) {
        own->reads_stencil = texture->reads_stencil;
        activate(gles_of(gpu), texture->unit);
        gl_of(gpu)->TexParameteri(texture->target, GL_DEPTH_STENCIL_TEXTURE_MODE_WEBGL,
                                  own->reads_stencil ? GL_STENCIL_INDEX_WEBGL : GL_DEPTH_COMPONENT);
        gles_check_errors(gpu, "WEBGL_stencil_texturing");
    }
    send_levels(gpu, texture->unit, texture->image);
}

/* GL samples a unit with no texture as opaque black, which is what WebGL asks of an incomplete one. */
void gles_bind_textures(reel_gpu *gpu, const reel_gpu_draw *draw) {
    const gles_driver *driver = driver_of(gpu);
    for (const reel_gpu_texture *texture = draw->textures; texture < draw->textures + draw->texture_count;
         texture++) {
        if (!gles_require_limit(gpu, texture->unit + 1, driver->limits.texture_units,
                                "MAX_COMBINED_TEXTURE_IMAGE_UNITS")) {
            return;
        }
        const gles_image *own = texture->image ? texture->image->object.own : NULL;
        bind_texture(gles_of(gpu), texture->unit, texture->target, own ? own->name : 0);
        use_sampler(gpu, texture);
        if (own) {
            check_filtering(gpu, texture);
            send_parameters(gpu, texture);
        }
    }
}
