/* The state of a WebGL context as JSON. docs/inspect.md lists the keys. */
#ifndef INSPECT_STATE_STATE_JSON_H
#define INSPECT_STATE_STATE_JSON_H

#include "base/json_writer.h"
#include "webgl/session.h"

/*
 * May add members to an image, or to one layer of it. `object` is a texture, a renderbuffer, or NULL for the
 * drawing buffer. `slice` is the face of a cube map, or the layer of a 3D or array texture.
 */
typedef void state_picture_writer(void *user, json_writer *json, const webgl_object *object, uint32_t slice,
                                  uint32_t level);

typedef struct state_options {
    bool only_bound;      /* Only the objects that a draw would use now, in place of all of the context's. */
    bool without_sources; /* Leave out the text of shaders. */
    uint32_t most_elements; /* Of each array of uniforms, only so many get their values. 0 for all. */
    state_picture_writer *write_picture; /* Optional. */
    void *user;
} state_options;

/* Writes the members of an open object, for the session's current context. Replaces session->effect. */
void state_write_json(json_writer *json, webgl_session *session, const state_options *options);

#endif
