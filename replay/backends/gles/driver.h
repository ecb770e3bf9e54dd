/* An EGL display with no window system, and what its GL offers. */
#ifndef GLES_DRIVER_H
#define GLES_DRIVER_H

#include "base/bytes.h"
#include "gles/gl.h"

#include <glreel/profile.h>
#include <glreel/replay.h>

enum {
    DRIVER_OTHER_LIMITS = 32
};

typedef struct driver_limits {
    GLint texture_size;
    GLint cube_map_size;
    GLint texture_3d_size;
    GLint array_layers;
    GLint renderbuffer_size;
    GLint samples;
    GLint attributes;
    GLint texture_units;
    GLint draw_buffers;
    GLint uniform_alignment;
    GLint uniform_block_size;
    GLfloat line_width[2]; /* The least and the most. */
    GLfloat point_size[2];
    reel_limit others[DRIVER_OTHER_LIMITS]; /* Under WebGL's names. An empty row ends them. */
} driver_limits;

/* One name by which a driver may have a function of the table. */
typedef struct gl_spelling {
    size_t index;
    const char *name;
    const char *extension; /* NULL for a function of desktop GL's own. */
} gl_spelling;

typedef struct gles_driver {
    gl_functions gl;
    const gl_spelling *spellings[GL_FUNCTION_COUNT]; /* NULL for one that its core has, or that it lacks. */
    driver_limits limits;
    bool is_desktop;
    bool is_es2;
    bool is_robust;
    bool has_wide_indices;
    bool filters_floats;
    bool filters_half_floats;
    bool blends_floats;
    bool decodes_srgb;      /* It lacks sRGB textures, but can filter floats in their place. */
    bool has_unsized_depth; /* OpenGL ES 3 filters only such depth textures. */
    bytes renderer;
    bytes version;
    bytes extensions; /* With spaces between. */
    struct egl_connection *egl;
} gles_driver;

/* Close the driver after a failure too. */
reel_status driver_open(gles_driver *driver, const reel_replayer_desc *desc, reel_error *error);
void driver_close(gles_driver *driver);

/* For driver_open, with a context current. */
void driver_read_capabilities(gles_driver *driver);

bool driver_has_extension(const gles_driver *driver, const char *name);

typedef void driver_function(void);

/* Any GL function by its full name. It may be there although the driver lacks its extension. */
driver_function *driver_find_function(const gles_driver *driver, const char *name);

/* A new context, which is made current. NULL on failure. */
void *driver_create_context(gles_driver *driver, reel_error *error);

/* After a failure, EGL leaves the earlier context current. */
bool driver_use_context(gles_driver *driver, void *context);
void driver_destroy_context(gles_driver *driver, void *context);

#endif
