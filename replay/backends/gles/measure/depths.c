/* Repeats a draw alone in a depth buffer, and reads that. */
#include "gles/measure/meter.h"

bool meter_read_depths(reel_gpu *gpu, uint32_t *depths) {
    gles_meter *meter = gles_of(gpu)->meter;
    const gl_functions *gl = gl_of(gpu);
    reel_gpu_area area = meter->result->area;
    offscreen_shape shape = {meter->target.width,  meter->target.height, 1, 0,
                             GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT};
    if (!offscreen_bind(gles_of(gpu), &meter->depths, &shape)) {
        return false;
    }
    reel_settings settings = confined_to(meter, area);
    bool is_reversed = settings.depth_func == GL_GREATER || settings.depth_func == GL_GEQUAL;
    settings.depth_test = settings.depth_mask = true;
    settings.depth_func = is_reversed ? GL_GREATER : GL_LESS;
    gles_use_own_settings(gpu, &settings);
    gl->ClearBufferfv(GL_DEPTH, 0, (GLfloat[]){is_reversed ? 0 : 1});
    meter_draw_faithfully(meter, &settings);
    gl->ReadPixels(area.x, area.y, area.width, area.height, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, depths);
    for (size_t i = 0; i < (size_t)area.width * (size_t)area.height; i++) {
        depths[i] = (is_reversed ? ~depths[i] : depths[i]) >> (32 - REEL_DEPTH_BITS);
    }
    return !driver_refused(gl);
}
