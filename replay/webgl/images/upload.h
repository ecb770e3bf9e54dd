/* What the calls that define or change a texture's images share. All begin with a target and a level. */
#ifndef WEBGL_UPLOAD_H
#define WEBGL_UPLOAD_H

#include "webgl/images/textures.h"

typedef struct upload {
    webgl_call *call;
    webgl_texture_region region;
    bool defines; /* It gives the level a new size and format, instead of changing a part. */
    int32_t border;
    const webgl_format *format;
} upload;

/* Whether the call has a depth or a layer among its arguments. */
bool upload_has_layers(const webgl_call *call);

/* Takes the call's target, level and area, and finds its texture. False after an error. */
bool upload_begin(upload *request, webgl_call *call);

static inline webgl_image *upload_image(const upload *request) {
    return webgl_texture_image(request->region.texture, request->region.target, request->region.level);
}

bool upload_check_level(const upload *request);

/* The level, the size and the border. The others need it to hold. */
bool upload_check_size(const upload *request);

/* That a level can be defined, or that a part of it exists. The second also checks the part's area. */
bool upload_check_mutable(const upload *request);
bool upload_check_part(const upload *request);

/* That a pixel buffer is bound exactly when the call takes an offset into one. */
bool upload_check_binding(const webgl_call *call, bool takes_buffer);

/* Checks that the bound pixel buffer has these bytes, and may be read. */
bool upload_check_buffer(const webgl_call *call, int64_t offset, uint64_t size);

/* The bytes of a checked range of the pixel buffer, which the caller frees. NULL after stopping the replay.
 */
uint8_t *upload_read_buffer(const webgl_call *call, uint32_t offset, uint32_t size);

/* Notes a change to the request's part of an existing level. */
void upload_note_part(const upload *request, webgl_rectangle area);

/* NULL data leaves a new level zeroed, and an existing one as it is. */
void upload_commit(const upload *request, const webgl_pixels *pixels);

/* The rules of a compressed format for the kind of texture, and for the size of a level. */
bool require_compressed_kind(const webgl_call *call, const webgl_format *format, webgl_texture_kind kind);
bool require_compressed_size(const webgl_call *call, const webgl_image *image, uint32_t level);

#endif
