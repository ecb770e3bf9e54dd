/* Streams what Spector.js 0.9.30 would capture, by reading a replayer's state where it would ask the page. */
#ifndef EXPORT_WRITER_H
#define EXPORT_WRITER_H

#include "base/json_writer.h"
#include "export/bands.h"
#include "export/objects.h"
#include "export/plan.h"
#include "play/replayer.h"
#include "spector/state.h"

#include <sys/param.h>

typedef enum spector_status {
    SPECTOR_UNKNOWN = 0,
    SPECTOR_UNUSED = 10,
    SPECTOR_DISABLED = 20,
    SPECTOR_REDUNDANT = 30,
    SPECTOR_VALID = 40,
    SPECTOR_DEPRECATED = 50,
} spector_status;

enum {
    SPECTOR_SPELLED_FLOATS = 1 << 10,
    SPECTOR_MEMORY_KINDS = 4,
    SPECTOR_TEXTURE_PICTURES = 6, /* Of faces or layers. */
};

typedef struct spelled_float {
    uint32_t bits;
    uint8_t length; /* 0 in an empty entry. */
    char text[27];
} spelled_float;

/* One capture. Set the first five members, and zero the rest. */
typedef struct spector_writer {
    reel_replayer *replayer;
    const object_numbers *numbers;
    const planned_frame *frame;
    reel_export_pictures pictures;
    json_writer json; /* To a file: the status of a command is filled in when later ones have decided it. */

    webgl_context *context;
    reel_error failure;
    bytes scratch;
    bytes block; /* The data of a uniform block. */
    uint64_t command_count;
    uint64_t draw_count;
    uint64_t calls_by_opcode[API_OPCODE_LIMIT];
    uint64_t vertices_by_mode[GL_TRIANGLE_FAN + 1];
    uint64_t memory_before[SPECTOR_MEMORY_KINDS];
    /* Each draw repeats most of the numbers of the one before. */
    spelled_float floats[SPECTOR_SPELLED_FLOATS];

    /* For the status of the commands that set state. */
    spector_state state;
    spector_state previous; /* Each group as it was when it was last shown. */
    bytes setters;
    bytes waiting[SPECTOR_PARAMETER_COUNT]; /* Indices of those since then. */
    bool out_of_memory;

    map texture_urls; /* By id, and place among its pictures. */
    bytes target_url;
    band_cache bands[WEBGL_MAX_DRAW_BUFFERS + 1]; /* For each colour buffer, and then for all textures. */
} spector_writer;

/* writer.c. In each of these, the capture's context is the current one. */

/* Before the first call has run. */
void writer_begin(spector_writer *writer);

/* After the call has run. */
void writer_add(spector_writer *writer, const reel_record *call);

/* `traces` is the plan's. Reports a failure to write, but not `failure`. */
reel_status writer_finish(spector_writer *writer, const char *user_agent, FILE *traces, reel_error *error);

void writer_free(spector_writer *writer);

/* Spector enables every extension that the page could get. */
static inline bool writer_has_extension(const spector_writer *writer, api_extension extension) {
    return writer->context->profile.extensions >> extension & 1;
}

/* values.c */

/* With the digits of a double, as JavaScript prints a float. */
void writer_float(spector_writer *writer, const char *key, float value);

void writer_constant(spector_writer *writer, const char *key, uint32_t value, reel_group group);

/* An object's tag and storage, or null. By its id, it may be one that is gone. */
void writer_object(spector_writer *writer, const char *key, const void *object);
void writer_object_by_id(spector_writer *writer, const char *key, reel_kind kind, uint32_t id);

/* Like "240 (0b11110000)". */
void writer_append_mask(bytes *out, int64_t mask);

/* The members "commandArguments", "result" and "text". */
void writer_call(spector_writer *writer, const reel_record *call);

/* groups.c */

/* The member "status", with room for what later commands decide. */
void writer_status(spector_writer *writer, const reel_record *call);

/* The groups that `call` is shown with, or all of them when it is NULL. */
void writer_groups(spector_writer *writer, const reel_record *call);

/* After the end of the JSON. False when the stream failed. */
bool writer_fill_in_statuses(spector_writer *writer);

/* draw_call.c */

void writer_draw_call(spector_writer *writer, const reel_record *call);

/* The buffer, if there is one, and beside it its usage and length. */
void writer_buffer(spector_writer *writer, const char *key, const webgl_buffer *buffer);

/* attachments.c */

void writer_visual_state(spector_writer *writer, bool starts_frame);
void writer_framebuffer(spector_writer *writer);

/* uniforms.c */

/* `type` is a uniform's base type. */
void writer_scalar(spector_writer *writer, const char *key, uint32_t type, webgl_scalar value);
void writer_uniforms(spector_writer *writer, const webgl_executable *executable);

/* textures.c */

/* The members that give the format and size of a texture or a renderbuffer. */
void writer_image(spector_writer *writer, const webgl_object *object);
void writer_texture(spector_writer *writer, const char *key, const webgl_uniform *uniform, uint32_t element);

/* pictures.c. A data URL is valid until the next is asked for, and NULL where there is no picture. */

const char *writer_canvas_url(spector_writer *writer, bool starts_frame);
const char *writer_attachment_url(spector_writer *writer, int index);

/* `slice` is a face or a layer, and `place` counts the texture's pictures. */
const char *writer_texture_url(spector_writer *writer, const webgl_texture *texture, uint32_t place,
                               uint32_t slice);

void writer_picture(spector_writer *writer, const char *key, const char *url);

/* Forgets the pictures of the textures that a record, of any context, may have changed by running. */
void writer_forget_changed_textures(spector_writer *writer, const reel_record *record);
void writer_forget_textures(spector_writer *writer);

#endif
