/* Whether the program in use suits the rest of the state, so that a draw may use it. */
#ifndef WEBGL_PIPELINE_H
#define WEBGL_PIPELINE_H

#include "webgl/call.h"

/* A program is in use, the framebuffer is complete, and each enabled attribute has a buffer. */
bool require_pipeline(const webgl_call *call, const webgl_draw *draw);

#endif
