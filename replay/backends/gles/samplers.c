/* How textures are sampled: the bindings of units, and the parameters of textures and sampler objects. */
#include "gles/context.h"

#include <sys/param.h>

static void bind_texture(gles_context *native, uint32_t unit, webgl_texture_kind kind, GLuint texture) {
    if (native->active_unit != unit) {
        native->active_unit = unit;
        native->gl.ActiveTexture(GL_TEXTURE0 + unit);
    }
    GLuint *bound = &native->bound_textures[unit][kind];
    if (*bound != texture) {
        *bound = texture;
        native->gl.BindTexture(webgl_texture_targets[kind].target, texture);
    }
}

static void bind_sampler(gles_context *native, uint32_t unit, GLuint sampler) {
    if (native->bound_samplers[unit] != sampler) {
        native->bound_samplers[unit] = sampler;
        native->gl.BindSampler(unit, sampler);
    }
}

void gles_bind_texture(gles_context *native, uint32_t unit, webgl_texture_kind kind, GLuint texture) {
    bind_texture(native, unit, kind, texture);
    bind_sampler(native, unit, 0);
}

void gles_bind_for_writing(webgl_context *context, const webgl_texture *texture) {
    gles_context *native = gles_of(context);
    bind_texture(native, native->active_unit, texture->kind, texture->object.native);
}

/* GL samples a unit with no texture as opaque black, which is what WebGL asks of an incomplete one. */
void gles_bind_sampler(webgl_context *context, const webgl_uniform *sampler, uint32_t element,
                       uint32_t unit) {
    gles_context *native = gles_of(context);
    const webgl_texture_unit *source = &context->units[sampler->values[element].integer];
    const webgl_texture *texture = source->textures[sampler->texture_kind];
    GLuint name = webgl_texture_is_sampled(context, texture, source->sampler) ? texture->object.native : 0;
    if (name && !driver_of(context)->filters_floats &&
        texture->format->filtered_with == API_OES_texture_float_linear) {
        gles_require(context, !webgl_sampling_interpolates(webgl_sampling_of(texture, source->sampler)),
                     API_OES_texture_float_linear);
    }
    if (native->bound_textures[unit][sampler->texture_kind] != name) {
        bind_texture(native, unit, sampler->texture_kind, name);
    }
    bind_sampler(native, unit, source->sampler ? source->sampler->object.native : 0);
}

void gles_delete_sampler(gles_context *native, GLuint sampler) {
    for (uint32_t unit = 0; unit < WEBGL_MAX_TEXTURE_UNITS; unit++) {
        if (native->bound_samplers[unit] == sampler) {
            bind_sampler(native, unit, 0);
        }
    }
    native->gl.DeleteSamplers(1, &sampler);
}

/* ES 3 samples a sized depth texture as black unless it is NEAREST, which WebGL 1 lets stand for any filter.
 */
void gles_set_filters(const webgl_context *context, const webgl_texture *texture) {
    const gles_driver *driver = driver_of(context);
    const webgl_format *format = texture->format;
    bool is_nearest = format && format->channels & WEBGL_DEPTH && !webgl_is_2(context) &&
                      !driver->is_desktop && !driver->has_unsized_depth;
    gl_of(context)->TexParameteri(texture->target, GL_TEXTURE_MIN_FILTER,
                                  is_nearest ? GL_NEAREST : (GLint)texture->sampling.min_filter);
    gl_of(context)->TexParameteri(texture->target, GL_TEXTURE_MAG_FILTER,
                                  is_nearest ? GL_NEAREST : (GLint)texture->sampling.mag_filter);
}

/* The mode means nothing to a format without stencil, but Mesa samples that as 0. */
void gles_set_stencil_mode(const webgl_context *context, const webgl_texture *texture) {
    bool has_stencil = texture->format && texture->format->channels & WEBGL_STENCIL;
    gl_of(context)->TexParameteri(texture->target, GL_DEPTH_STENCIL_TEXTURE_MODE_WEBGL,
                                  has_stencil ? (GLint)texture->depth_stencil_mode : GL_DEPTH_COMPONENT);
}

/* Drivers differ in when they cut these to the levels of an immutable texture, so they get them cut. */
void gles_set_levels(const webgl_context *context, const webgl_texture *texture) {
    uint32_t last = texture->immutable_levels ? texture->last_level : texture->max_level;
    gl_of(context)->TexParameteri(texture->target, GL_TEXTURE_BASE_LEVEL,
                                  (GLint)MIN(texture->first_level, WEBGL_MAX_LEVELS));
    gl_of(context)->TexParameteri(texture->target, GL_TEXTURE_MAX_LEVEL, (GLint)MIN(last, WEBGL_MAX_LEVELS));
}

static void check_extension(webgl_context *context, uint32_t name, GLfloat value) {
    bool is_wrap = name == GL_TEXTURE_WRAP_S || name == GL_TEXTURE_WRAP_T || name == GL_TEXTURE_WRAP_R;
    if (name == GL_TEXTURE_MAX_ANISOTROPY_EXT) {
        gles_check_errors(context, API_EXT_texture_filter_anisotropic);
    } else if (is_wrap && value == GL_MIRROR_CLAMP_TO_EDGE_EXT) {
        gles_check_errors(context, API_EXT_texture_mirror_clamp_to_edge);
    }
}

void gles_set_texture_parameter(webgl_context *context, webgl_texture *texture, uint32_t name) {
    const gl_functions *gl = gl_of(context);
    gles_bind_for_writing(context, texture);
    if (name == GL_TEXTURE_MIN_FILTER || name == GL_TEXTURE_MAG_FILTER) {
        gles_set_filters(context, texture);
    } else if (name == GL_TEXTURE_BASE_LEVEL || name == GL_TEXTURE_MAX_LEVEL) {
        gles_set_levels(context, texture);
        if (texture->depth_stencil_mode == GL_STENCIL_INDEX_WEBGL) {
            gles_set_stencil_mode(context, texture);
        }
    } else if (name == GL_DEPTH_STENCIL_TEXTURE_MODE_WEBGL) {
        gles_set_stencil_mode(context, texture);
        gles_check_errors(context, API_WEBGL_stencil_texturing);
    } else {
        GLfloat value = (GLfloat)webgl_sampling_parameter(&texture->sampling, name);
        gl->TexParameterf(texture->target, name, value);
        check_extension(context, name, value);
    }
}

void gles_set_sampler_parameter(webgl_context *context, webgl_sampler *sampler, uint32_t name) {
    GLfloat value = (GLfloat)webgl_sampling_parameter(&sampler->sampling, name);
    gl_of(context)->SamplerParameterf(sampler->object.native, name, value);
    check_extension(context, name, value);
}
