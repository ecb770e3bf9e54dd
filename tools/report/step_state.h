/* The state of one step of a detailed frame. */
#ifndef REPORT_STEP_STATE_H
#define REPORT_STEP_STATE_H

#include "report/camera.h"

/* Appends a line of JSON. Replaces the session's effect. */
void step_state_add(bytes *lines, camera *previews, bool is_draw);

#endif
