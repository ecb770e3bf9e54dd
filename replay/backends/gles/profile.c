/* A driver's extensions and limits under WebGL's names. */
#include "gles/context.h"

/* Which drivers have a feature with no extension. Each has what those before it have. */
typedef enum core_version {
    IN_ALL,
    IN_ES3,
    IN_ES31,
    IN_DESKTOP,
    IN_NONE,
} core_version;

static const struct {
    const char *name;
    core_version core;
    const char *native_names[2];
} extensions[] = {
    {"ANGLE_instanced_arrays", IN_ES3, {"GL_EXT_instanced_arrays", "GL_EXT_map_buffer_range"}},
    {"EXT_blend_minmax", IN_ES3, {"GL_EXT_blend_minmax"}},
    {"EXT_clip_control", IN_NONE, {"GL_EXT_clip_control", "GL_ARB_clip_control"}},
    {"EXT_color_buffer_float", IN_DESKTOP, {"GL_EXT_color_buffer_float"}},
    {"EXT_color_buffer_half_float", IN_DESKTOP, {"GL_EXT_color_buffer_half_float"}},
    {"EXT_conservative_depth", IN_NONE, {"GL_EXT_conservative_depth"}},
    {"EXT_depth_clamp", IN_DESKTOP, {"GL_EXT_depth_clamp"}},
    {"EXT_disjoint_timer_query", IN_NONE, {"GL_EXT_disjoint_timer_query", "GL_ARB_timer_query"}},
    {"EXT_disjoint_timer_query_webgl2", IN_NONE, {"GL_EXT_disjoint_timer_query", "GL_ARB_timer_query"}},
    {"EXT_float_blend", IN_DESKTOP, {"GL_EXT_float_blend"}},
    {"EXT_frag_depth", IN_ES3, {"GL_EXT_frag_depth"}},
    {"EXT_polygon_offset_clamp", IN_NONE, {"GL_EXT_polygon_offset_clamp"}},
    {"EXT_sRGB", IN_ES3, {"GL_EXT_sRGB"}},
    {"EXT_shader_texture_lod", IN_ES3, {"GL_EXT_shader_texture_lod"}},
    {"EXT_texture_compression_bptc",
     IN_NONE,
     {"GL_EXT_texture_compression_bptc", "GL_ARB_texture_compression_bptc"}},
    {"EXT_texture_compression_rgtc", IN_NONE, {"GL_EXT_texture_compression_rgtc"}},
    {"EXT_texture_filter_anisotropic", IN_NONE, {"GL_EXT_texture_filter_anisotropic"}},
    {"EXT_texture_mirror_clamp_to_edge",
     IN_NONE,
     {"GL_EXT_texture_mirror_clamp_to_edge", "GL_ARB_texture_mirror_clamp_to_edge"}},
    {"EXT_texture_norm16", IN_DESKTOP, {"GL_EXT_texture_norm16"}},
    {"KHR_parallel_shader_compile", IN_ALL},
    {"NV_shader_noperspective_interpolation", IN_NONE, {"GL_NV_shader_noperspective_interpolation"}},
    {"OES_draw_buffers_indexed", IN_DESKTOP, {"GL_OES_draw_buffers_indexed"}},
    {"OES_element_index_uint", IN_ES3, {"GL_OES_element_index_uint"}},
    {"OES_fbo_render_mipmap", IN_ES3, {"GL_OES_fbo_render_mipmap"}},
    {"OES_sample_variables", IN_NONE, {"GL_OES_sample_variables"}},
    {"OES_shader_multisample_interpolation", IN_NONE, {"GL_OES_shader_multisample_interpolation"}},
    {"OES_standard_derivatives", IN_ES3, {"GL_OES_standard_derivatives"}},
    {"OES_texture_float", IN_ES3, {"GL_OES_texture_float"}},
    {"OES_texture_float_linear", IN_DESKTOP, {"GL_OES_texture_float_linear"}},
    {"OES_texture_half_float", IN_ES3, {"GL_OES_texture_half_float"}},
    {"OES_texture_half_float_linear", IN_ES3, {"GL_OES_texture_half_float_linear"}},
    {"OES_vertex_array_object", IN_ALL},
    {"OVR_multiview2", IN_NONE, {"GL_OVR_multiview2"}},
    {"WEBGL_blend_func_extended", IN_NONE, {"GL_EXT_blend_func_extended"}},
    {"WEBGL_clip_cull_distance", IN_NONE, {"GL_EXT_clip_cull_distance"}},
    {"WEBGL_color_buffer_float", IN_DESKTOP, {"GL_EXT_color_buffer_float"}},
    {"WEBGL_compressed_texture_astc", IN_NONE, {"GL_KHR_texture_compression_astc_ldr"}},
    {"WEBGL_compressed_texture_etc", IN_ES3},
    {"WEBGL_compressed_texture_etc1", IN_ES3, {"GL_OES_compressed_ETC1_RGB8_texture"}},
    {"WEBGL_compressed_texture_pvrtc", IN_NONE, {"GL_IMG_texture_compression_pvrtc"}},
    {"WEBGL_compressed_texture_s3tc", IN_NONE, {"GL_EXT_texture_compression_s3tc"}},
    {"WEBGL_compressed_texture_s3tc_srgb", IN_NONE, {"GL_EXT_texture_compression_s3tc_srgb"}},
    {"WEBGL_debug_renderer_info", IN_ALL},
    {"WEBGL_debug_shaders", IN_ALL},
    {"WEBGL_depth_texture", IN_ES3, {"GL_OES_depth_texture"}},
    {"WEBGL_draw_buffers", IN_ES3, {"GL_EXT_draw_buffers"}},
    {"WEBGL_lose_context", IN_ALL},
    {"WEBGL_multi_draw", IN_ALL},
    {"WEBGL_polygon_mode", IN_DESKTOP, {"GL_NV_polygon_mode", "GL_ANGLE_polygon_mode"}},
    {"WEBGL_stencil_texturing", IN_ES31, {"GL_ANGLE_stencil_texturing", "GL_ARB_stencil_texturing"}},
};

static core_version version_of(const gles_driver *driver) {
    if (driver->is_desktop || driver->is_es2) {
        return driver->is_desktop ? IN_DESKTOP : IN_ALL;
    }
    return strstr(driver->version.data, "OpenGL ES 3.0") ? IN_ES3 : IN_ES31;
}

/* The first of a row's native names that the driver has, or NULL. */
static const char *find_native_name(const gles_driver *driver, size_t row) {
    for (size_t k = 0; k < 2 && extensions[row].native_names[k]; k++) {
        if (driver_has_extension(driver, extensions[row].native_names[k])) {
            return extensions[row].native_names[k];
        }
    }
    return NULL;
}

const char *gles_native_extension(const gles_driver *driver, const char *extension) {
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (strcmp(extensions[i].name, extension) == 0) {
            return extensions[i].core <= version_of(driver) ? NULL : find_native_name(driver, i);
        }
    }
    return NULL;
}

static void list_extensions(gles_device *own) {
    _Static_assert(COUNT_OF(extensions) < GLES_MOST_NAMES, "the list ends with NULL");
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (extensions[i].core <= version_of(&own->driver) || find_native_name(&own->driver, i)) {
            own->extensions[count++] = extensions[i].name;
        }
    }
}

void gles_state_profile(gles_device *own, reel_profile *profile) {
    const driver_limits *has = &own->driver.limits;
    const reel_limit limits[] = {
        {"ALIASED_LINE_WIDTH_RANGE", has->line_width[1]},
        {"ALIASED_POINT_SIZE_RANGE", has->point_size[1]},
        {"MAX_COMBINED_TEXTURE_IMAGE_UNITS", has->texture_units},
        {"MAX_CUBE_MAP_TEXTURE_SIZE", has->cube_map_size},
        {"MAX_DRAW_BUFFERS", has->draw_buffers},
        {"MAX_RENDERBUFFER_SIZE", has->renderbuffer_size},
        {"MAX_TEXTURE_SIZE", has->texture_size},
        {"MAX_VERTEX_ATTRIBS", has->attributes},
        {"SAMPLES", has->samples},
        /* The list ends here without WebGL 2. */
        {own->driver.is_es2 ? NULL : "MAX_3D_TEXTURE_SIZE", has->texture_3d_size},
        {"MAX_ARRAY_TEXTURE_LAYERS", has->array_layers},
        {"MAX_SAMPLES", has->samples > 1 ? has->samples : 1},
        {"MAX_UNIFORM_BLOCK_SIZE", has->uniform_block_size},
    };
    _Static_assert(COUNT_OF(limits) + DRIVER_OTHER_LIMITS <= GLES_MOST_NAMES, "both lists fit");
    size_t count = 0;
    for (; has->others[count].name; count++) {
        own->limits[count] = has->others[count];
    }
    memcpy(own->limits + count, limits, sizeof limits);
    list_extensions(own);
    *profile = (reel_profile){own->driver.is_es2 ? 1 : 2, own->limits, own->extensions};
}
