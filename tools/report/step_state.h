/* The state of one step of a detailed frame. */
#ifndef REPORT_STEP_STATE_H
#define REPORT_STEP_STATE_H

#include "report/camera.h"

/* Appends a line of JSON. Long arrays of uniforms take from `array_room`. Replaces the session's effect. */
void step_state_add(bytes *lines, camera *previews, bool is_draw, size_t *array_room);

#endif
