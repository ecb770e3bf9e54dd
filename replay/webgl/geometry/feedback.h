/* What other calls need of transform feedback. */
#ifndef WEBGL_FEEDBACK_H
#define WEBGL_FEEDBACK_H

#include "webgl/call.h"

/* Raises an error if active transform feedback holds the buffer or the program, as it does `uses` times. */
bool require_unheld(const webgl_call *call, const webgl_object *object, uint32_t uses, const char *reason);

/* The rest are for a draw while transform feedback is active. */

bool require_feedback_state(const webgl_call *call, const webgl_draw *draw);

/* The vertices of whole primitives that a draw would write now; 0 while it is paused. */
uint64_t feedback_vertices(const webgl_feedback *feedback, const webgl_draw *draw);
bool require_feedback_room(const webgl_call *call, uint64_t vertices);

/* Sends the draw to the back end, with the ranges that it fills. */
void feedback_draw(webgl_context *context, const webgl_draw *draw);

#endif
