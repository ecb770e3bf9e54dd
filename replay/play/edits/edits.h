/* Makes a session compile edited shaders in place of those that it is given. */
#ifndef PLAY_EDITS_H
#define PLAY_EDITS_H

#include "webgl/session.h"

/*
 * Puts handlers in front of the session's; with a NULL folder, it does nothing. A recording made its calls
 * for the original shaders, while a running page asks about the edited ones.
 */
reel_status shader_edits_begin(webgl_session *session, const char *folder, bool is_recorded,
                               reel_error *error);

/* Call it before the session is destroyed. The session may be NULL. */
void shader_edits_end(webgl_session *session);

#endif
