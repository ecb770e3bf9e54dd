/* Learns what a driver offers: its extensions, their functions, and its limits. */
#include "gles/driver.h"

#include <string.h>

// clang-format off
#define OPTIONAL(name, suffix, extension) {GL_FUNCTION_INDEX(name), "gl" #name suffix, extension}
#define INSTANCED(name) \
    OPTIONAL(name, "EXT", "GL_EXT_instanced_arrays"), OPTIONAL(name, "ANGLE", "GL_ANGLE_instanced_arrays")
#define INDEXED(name) \
    OPTIONAL(name, "", NULL), OPTIONAL(name, "OES", "GL_OES_draw_buffers_indexed"), \
    OPTIONAL(name, "EXT", "GL_EXT_draw_buffers_indexed")
// clang-format on

/* The first spelling that the driver has is taken, unless the function is one of its core. Desktop GL has
 * those with no extension. */
static const gl_spelling optional_functions[] = {
    OPTIONAL(BindVertexArray, "OES", "GL_OES_vertex_array_object"),
    OPTIONAL(DeleteVertexArrays, "OES", "GL_OES_vertex_array_object"),
    OPTIONAL(GenVertexArrays, "OES", "GL_OES_vertex_array_object"),
    OPTIONAL(DrawBuffers, "EXT", "GL_EXT_draw_buffers"),
    OPTIONAL(BeginQuery, "EXT", "GL_EXT_disjoint_timer_query"),
    OPTIONAL(DeleteQueries, "EXT", "GL_EXT_disjoint_timer_query"),
    OPTIONAL(EndQuery, "EXT", "GL_EXT_disjoint_timer_query"),
    OPTIONAL(GenQueries, "EXT", "GL_EXT_disjoint_timer_query"),
    OPTIONAL(GetQueryObjectuiv, "EXT", "GL_EXT_disjoint_timer_query"),
    OPTIONAL(MapBufferRange, "EXT", "GL_EXT_map_buffer_range"),
    OPTIONAL(UnmapBuffer, "OES", "GL_EXT_map_buffer_range"),
    INSTANCED(DrawArraysInstanced),
    INSTANCED(DrawElementsInstanced),
    INSTANCED(VertexAttribDivisor),
    INDEXED(BlendEquationSeparatei),
    INDEXED(BlendFuncSeparatei),
    INDEXED(ColorMaski),
    INDEXED(Disablei),
    INDEXED(Enablei),
    OPTIONAL(ClipControl, "", "GL_ARB_clip_control"),
    OPTIONAL(ClipControl, "EXT", "GL_EXT_clip_control"),
    OPTIONAL(FramebufferTextureMultiview, "OVR", "GL_OVR_multiview2"),
    OPTIONAL(GetQueryObjectui64v, "", "GL_ARB_timer_query"),
    OPTIONAL(GetQueryObjectui64v, "EXT", "GL_EXT_disjoint_timer_query"),
    OPTIONAL(PolygonMode, "", NULL),
    OPTIONAL(PolygonMode, "NV", "GL_NV_polygon_mode"),
    OPTIONAL(PolygonMode, "ANGLE", "GL_ANGLE_polygon_mode"),
    OPTIONAL(PolygonOffsetClamp, "EXT", "GL_EXT_polygon_offset_clamp"),
    OPTIONAL(QueryCounter, "", "GL_ARB_timer_query"),
    OPTIONAL(QueryCounter, "EXT", "GL_EXT_disjoint_timer_query"),
};

static void load_optional_functions(gles_driver *driver) {
    for (size_t i = 0; i < COUNT_OF(optional_functions); i++) {
        const char *extension = optional_functions[i].extension;
        driver_function *function;
        void *field = (char *)&driver->gl + optional_functions[i].index * sizeof function;
        memcpy((void *)&function, field, sizeof function);
        if (!function && (extension ? driver_has_extension(driver, extension) : driver->is_desktop)) {
            function = driver_find_function(driver, optional_functions[i].name);
            memcpy(field, (const void *)&function, sizeof function);
            driver->spellings[optional_functions[i].index] = &optional_functions[i];
        }
    }
}

static void keep_string(bytes *copy, const GLubyte *text, const char *after) {
    bytes_printf(copy, "%s%s", text ? (const char *)text : "", after);
}

static void read_extensions(gles_driver *driver) {
    const gl_functions *gl = &driver->gl;
    if (driver->is_es2) {
        keep_string(&driver->extensions, gl->GetString(GL_EXTENSIONS), " ");
        return;
    }
    GLint count = 0;
    gl->GetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++) {
        keep_string(&driver->extensions, gl->GetStringi(GL_EXTENSIONS, (GLuint)i), " ");
    }
}

/* glreel has no use for these, but a running page asks. A driver that lacks one raises an error. */
static void read_other_limits(gles_driver *driver) {
    // clang-format off
#define LIMIT(name) {#name, GL_##name}
    // clang-format on
    static const struct {
        const char *name;
        GLenum constant;
    } names[] = {
        LIMIT(MAX_COLOR_ATTACHMENTS),
        LIMIT(MAX_COMBINED_FRAGMENT_UNIFORM_COMPONENTS),
        LIMIT(MAX_COMBINED_UNIFORM_BLOCKS),
        LIMIT(MAX_COMBINED_VERTEX_UNIFORM_COMPONENTS),
        LIMIT(MAX_ELEMENT_INDEX),
        LIMIT(MAX_FRAGMENT_INPUT_COMPONENTS),
        LIMIT(MAX_FRAGMENT_UNIFORM_BLOCKS),
        LIMIT(MAX_FRAGMENT_UNIFORM_COMPONENTS),
        LIMIT(MAX_FRAGMENT_UNIFORM_VECTORS),
        LIMIT(MAX_PROGRAM_TEXEL_OFFSET),
        LIMIT(MAX_TEXTURE_IMAGE_UNITS),
        LIMIT(MAX_TEXTURE_LOD_BIAS),
        LIMIT(MAX_TEXTURE_MAX_ANISOTROPY_EXT),
        LIMIT(MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS),
        LIMIT(MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS),
        LIMIT(MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS),
        LIMIT(MAX_UNIFORM_BUFFER_BINDINGS),
        LIMIT(MAX_VARYING_COMPONENTS),
        LIMIT(MAX_VARYING_VECTORS),
        LIMIT(MAX_VERTEX_OUTPUT_COMPONENTS),
        LIMIT(MAX_VERTEX_TEXTURE_IMAGE_UNITS),
        LIMIT(MAX_VERTEX_UNIFORM_BLOCKS),
        LIMIT(MAX_VERTEX_UNIFORM_COMPONENTS),
        LIMIT(MAX_VERTEX_UNIFORM_VECTORS),
        LIMIT(MAX_VIEWPORT_DIMS),
        LIMIT(SUBPIXEL_BITS),
    };
#undef LIMIT
    _Static_assert(COUNT_OF(names) < DRIVER_OTHER_LIMITS, "the list ends with an empty row");
    reel_limit *next = driver->limits.others;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        GLint values[2] = {-1, -1};
        driver->gl.GetIntegerv(names[i].constant, values);
        if (values[0] > 0 || (values[0] == 0 && names[i].constant == GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS)) {
            *next++ = (reel_limit){names[i].name, values[0]};
        }
    }
}

static void read_limits(gles_driver *driver) {
    const gl_functions *gl = &driver->gl;
    driver_limits *limits = &driver->limits;
    gl->GetFloatv(GL_ALIASED_LINE_WIDTH_RANGE, limits->line_width);
    gl->GetFloatv(GL_ALIASED_POINT_SIZE_RANGE, limits->point_size);
    gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &limits->texture_size);
    gl->GetIntegerv(GL_MAX_CUBE_MAP_TEXTURE_SIZE, &limits->cube_map_size);
    gl->GetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &limits->renderbuffer_size);
    gl->GetIntegerv(GL_MAX_VERTEX_ATTRIBS, &limits->attributes);
    gl->GetIntegerv(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, &limits->texture_units);
    limits->draw_buffers = 1;
    if (gl->DrawBuffers) {
        gl->GetIntegerv(GL_MAX_DRAW_BUFFERS, &limits->draw_buffers);
    }
    if (!driver->is_es2) {
        gl->GetIntegerv(GL_MAX_SAMPLES, &limits->samples);
        gl->GetIntegerv(GL_MAX_3D_TEXTURE_SIZE, &limits->texture_3d_size);
        gl->GetIntegerv(GL_MAX_ARRAY_TEXTURE_LAYERS, &limits->array_layers);
        gl->GetIntegerv(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT, &limits->uniform_alignment);
        gl->GetIntegerv(GL_MAX_UNIFORM_BLOCK_SIZE, &limits->uniform_block_size);
    }
}

void driver_read_capabilities(gles_driver *driver) {
    keep_string(&driver->renderer, driver->gl.GetString(GL_RENDERER), "");
    keep_string(&driver->version, driver->gl.GetString(GL_VERSION), "");
    read_extensions(driver);
    driver->filters_floats =
        driver->is_desktop || driver_has_extension(driver, "GL_OES_texture_float_linear");
    driver->filters_half_floats =
        !driver->is_es2 || driver_has_extension(driver, "GL_OES_texture_half_float_linear");
    driver->blends_floats = driver->is_desktop || driver_has_extension(driver, "GL_EXT_float_blend");
    driver->has_wide_indices = !driver->is_es2 || driver_has_extension(driver, "GL_OES_element_index_uint");
    driver->has_unsized_depth = !driver->is_desktop && driver_has_extension(driver, "GL_OES_depth_texture") &&
                                driver_has_extension(driver, "GL_OES_packed_depth_stencil");
    driver->decodes_srgb =
        driver->is_es2 && driver->filters_floats && !driver_has_extension(driver, "GL_EXT_sRGB");
    load_optional_functions(driver);
    read_limits(driver);
    read_other_limits(driver);
}
