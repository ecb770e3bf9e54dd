/* The contents of one image or buffer of a session: describing them, and reading them back from a driver. */
#ifndef CHECK_PAIR_CONTENTS_H
#define CHECK_PAIR_CONTENTS_H

#include "check/pixels.h"
#include "webgl/access/content_name.h"

bool content_exists(const webgl_session *session, content_name name);

/* Like "the canvas", "the depth of renderbuffer#4" or "level 2 of texture#7". */
void content_describe(bytes *out, const webgl_session *session, content_name name);

/* Whether it is the colour of a texture of four bytes a texel, which content_replace needs. */
bool content_is_writable(const webgl_session *session, content_name name);

typedef struct content_shape {
    uint32_t width; /* 0 when it could not be read. A buffer is one row of bytes. */
    uint32_t height;
    webgl_layout layout; /* Zeros for a buffer. */
    bool is_depth;       /* Then it is grey as readback_image makes it, with these two. */
    float nearest;
    float farthest;
} content_shape;

typedef struct contents {
    content_shape shape;
    bytes data;
} contents;

size_t content_size(const content_shape *shape);

/* Of an image. */
pixel_rows content_rows(const contents *read);

/*
 * Without `may_draw`, it reads only what needs no draw of glreel's own: buffers, and colour that can be drawn
 * to. A driver then gets the same draws as in a plain replay.
 */
reel_status content_read(webgl_session *session, content_name name, bool may_draw, contents *read,
                         reel_error *error);

/* False when the driver has a fault in the way that this content is read. */
bool content_read_is_sound(webgl_session *session, content_name name);

reel_status content_replace(webgl_session *session, content_name name, const contents *given,
                            reel_error *error);

#endif
