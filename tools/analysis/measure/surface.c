#include "analysis/measure/surface.h"

#include <stdlib.h>

static bool bind_pad(rig *gear, uint32_t width, uint32_t height) {
    const gl_functions *gl = gl_of(gear->context);
    pad_shape shape = {width, height, 1, 0, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT};
    if (memcmp(&shape, &gear->surface_shape, sizeof shape) == 0) {
        gl->BindFramebuffer(GL_FRAMEBUFFER, gear->surface.framebuffer);
        return true;
    }
    bool is_allocated = pad_allocate(gl, &gear->surface, &shape);
    gear->surface_shape = is_allocated ? shape : (pad_shape){0};
    return is_allocated;
}

uint32_t *surface_read(const trial *test, uint32_t width, uint32_t height) {
    const gl_functions *gl = gl_of(test->context);
    webgl_rectangle area = test->area;
    size_t count = (size_t)area.width * (size_t)area.height;
    uint32_t *depths = bind_pad(test->rig, width, height) ? calloc(count, sizeof *depths) : NULL;
    if (!depths) {
        return NULL;
    }
    uint32_t function = test->context->settings.depth_func;
    bool is_reversed = function == GL_GREATER || function == GL_GEQUAL;
    confine_to(gl, area);
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthMask(true);
    gl->DepthFunc(is_reversed ? GL_GREATER : GL_LESS);
    gl->ClearBufferfv(GL_DEPTH, 0, (GLfloat[]){is_reversed ? 0 : 1});
    trial_draw(test, trial_faithful_program(test));
    gl->ReadPixels(area.x, area.y, area.width, area.height, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, depths);
    if (driver_refused(gl)) {
        free(depths);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        depths[i] = (is_reversed ? ~depths[i] : depths[i]) >> (32 - SURFACE_BITS);
    }
    return depths;
}
