/* What glreel sees: the GPU's profile, its counters, and the table of its functions. */
#include "tinygpu.h"

#include <stdio.h>
#include <stdlib.h>

static const reel_limit LIMITS[] = {
    {"MAX_TEXTURE_SIZE", MAX_SIZE},
    {"MAX_CUBE_MAP_TEXTURE_SIZE", MAX_SIZE},
    {"MAX_RENDERBUFFER_SIZE", MAX_SIZE},
    {"MAX_VIEWPORT_DIMS", MAX_SIZE},
    {"MAX_VERTEX_ATTRIBS", MAX_ATTRIBUTES},
    {"MAX_VARYING_VECTORS", MAX_TEXCOORDS - 1}, /* gl_PointCoord counts as a set. */
    /* The other half is room for constants. */
    {"MAX_VERTEX_UNIFORM_VECTORS", MAX_PARAMETERS / 2.0},
    {"MAX_FRAGMENT_UNIFORM_VECTORS", MAX_PARAMETERS / 2.0},
    {"MAX_TEXTURE_IMAGE_UNITS", MAX_TEXTURE_UNITS},
    {"MAX_COMBINED_TEXTURE_IMAGE_UNITS", MAX_TEXTURE_UNITS},
    {"MAX_VERTEX_TEXTURE_IMAGE_UNITS", MAX_TEXTURE_UNITS},
    {"MAX_DRAW_BUFFERS_WEBGL", MAX_DRAW_BUFFERS},
    {"MAX_COLOR_ATTACHMENTS_WEBGL", MAX_DRAW_BUFFERS},
    {"ALIASED_POINT_SIZE_RANGE", MAX_POINT_SIZE},
    {"ALIASED_LINE_WIDTH_RANGE", MAX_LINE_WIDTH},
    {"SUBPIXEL_BITS", SUBPIXEL_BITS},
    {"SAMPLES", 0},
    {0},
};

static const char *const EXTENSIONS[] = {
    "ANGLE_instanced_arrays",   "EXT_blend_minmax",         "EXT_color_buffer_half_float",
    "EXT_float_blend",          "EXT_frag_depth",           "OES_element_index_uint",
    "OES_fbo_render_mipmap",    "OES_standard_derivatives", "OES_texture_float",
    "OES_texture_float_linear", "OES_texture_half_float",   "OES_texture_half_float_linear",
    "OES_vertex_array_object",  "WEBGL_color_buffer_float", "WEBGL_depth_texture",
    "WEBGL_draw_buffers",       "WEBGL_lose_context",       NULL,
};

/* Both stages run on the same kind of core. */
// clang-format off
#define CORE_LIMITS {{ \
    [REEL_ARB_INSTRUCTIONS] = MAX_INSTRUCTIONS, \
    [REEL_ARB_ALU_INSTRUCTIONS] = MAX_INSTRUCTIONS, \
    [REEL_ARB_TEXTURE_INSTRUCTIONS] = MAX_INSTRUCTIONS, \
    [REEL_ARB_INDIRECTIONS] = MAX_INSTRUCTIONS, \
    [REEL_ARB_TEMPORARIES] = MAX_TEMPORARIES, \
    [REEL_ARB_PARAMETERS] = MAX_PARAMETERS, \
    [REEL_ARB_LOCAL_PARAMETERS] = MAX_PARAMETERS, \
    [REEL_ARB_ATTRIBUTES] = REEL_ARB_UNLIMITED, /* Every input has a register of its own. */ \
    [REEL_ARB_ADDRESS_REGISTERS] = 1, \
    [REEL_ARB_TEXTURE_COORDINATES] = MAX_TEXCOORDS, \
    [REEL_ARB_TEXTURE_UNITS] = MAX_TEXTURE_UNITS, \
    [REEL_ARB_DRAW_BUFFERS] = MAX_DRAW_BUFFERS, \
}}
// clang-format on

static const reel_arb_counts ARB_LIMITS[2] = {CORE_LIMITS, CORE_LIMITS};

static const char *const COUNTER_NAMES[COUNTER_COUNT + 1] = {
    [COUNT_VERTICES] = "vertices",
    [COUNT_FRAGMENTS] = "fragments",
    [COUNT_INSTRUCTIONS] = "instructions",
    [COUNT_TEXTURE_FETCHES] = "texture_fetches",
};

static reel_status open_device(reel_device *device, const reel_replayer_desc *options, reel_error *error) {
    (void)options;
    pipeline *self = calloc(1, sizeof *self);
    if (!self) {
        snprintf(error->message, sizeof error->message, "out of memory");
        return REEL_ERROR_MEMORY;
    }
    device->own = self;
    device->name = "tinygpu";
    device->profile = (reel_profile){.webgl = 1, .limits = LIMITS, .extensions = EXTENSIONS};
    device->languages = REEL_LANGUAGE_ARB;
    device->arb_limits = ARB_LIMITS;
    device->arb_features =
        1 << REEL_ARB_DERIVATIVES | 1 << REEL_ARB_FRONT_FACING | 1 << REEL_ARB_VERTEX_FETCH;
    device->counter_names = COUNTER_NAMES;
    device->counters = self->counters;
    return REEL_OK;
}

static void close_device(reel_device *device) {
    free(device->own);
}

/* The core runs glreel's list of instructions as it is. Hardware would encode it here, into `object.own`. */
static void link_program(reel_gpu *gpu, reel_gpu_program *program) {
    (void)gpu;
    (void)program;
}

static void draw_primitives(reel_gpu *gpu, const reel_gpu_draw *draw) {
    pipeline *self = gpu->device->own;
    const reel_gpu_target *target = draw->target;
    const int32_t *viewport = draw->state->settings.viewport;
    self->gpu = gpu;
    self->draw = draw;
    self->settings = &draw->state->settings;
    self->texcoord_count = draw->program->arb[REEL_VERTEX]->counts.of[REEL_ARB_TEXTURE_COORDINATES];
    self->viewport = (reel_gpu_area){viewport[0], viewport[1], (int32_t)clamp(viewport[2], 0, MAX_SIZE),
                                     (int32_t)clamp(viewport[3], 0, MAX_SIZE)};
    self->bounds = intersect(scissored_target(target, self->settings), self->viewport);
    for (int i = 0; i < MAX_DRAW_BUFFERS; i++) {
        self->colors[i] = target->drawn_mask >> i & 1 ? plane_of(&target->colors[i]) : NULL;
    }
    self->depth = self->settings->depth_test ? plane_of(&target->depth) : NULL;
    self->stencil = self->settings->stencil_test ? plane_of(&target->stencil) : NULL;
    load_core(&self->vertex_core, draw, REEL_VERTEX, self->counters);
    load_core(&self->fragment_core, draw, REEL_FRAGMENT, self->counters);
    assemble_draw(self);
}

const reel_backend glreel_backend = {
    .version = REEL_BACKEND_VERSION,
    .open = open_device,
    .close = close_device,
    .destroy = destroy_object,
    .define_buffer = define_buffer,
    .write_buffer = write_buffer,
    .define_surface = define_surface,
    .write_surface = write_surface,
    .copy_surface = copy_surface,
    .generate_mipmaps = generate_mipmaps,
    .link = link_program,
    .clear = clear_target,
    .draw = draw_primitives,
    .read_pixels = read_pixels,
};
