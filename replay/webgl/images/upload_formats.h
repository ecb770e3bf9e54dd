/* Which formats and types an upload of pixels may name. */
#ifndef WEBGL_UPLOAD_FORMATS_H
#define WEBGL_UPLOAD_FORMATS_H

#include "webgl/images/upload.h"

typedef enum pixel_source {
    SOURCE_NONE,
    SOURCE_MEMORY, /* An array or a pixel buffer. */
    SOURCE_PAGE_IMAGE,
} pixel_source;

/* That each enum is known by itself. */
bool upload_check_enums(const upload *request, webgl_layout layout, pixel_source source);

/* That they go together. Sets the request's format: for a part of WebGL 2, that of the level. */
bool upload_check_combination(upload *request, webgl_layout layout);

#endif
