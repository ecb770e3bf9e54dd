/* What the files that write the state as JSON share. Each writes members of an object that is open. */
#ifndef INSPECT_STATE_WRITER_H
#define INSPECT_STATE_WRITER_H

#include "inspect/state/state_json.h"

typedef struct state_writer {
    json_writer *json;
    webgl_context *context;
    const state_options *options;
} state_writer;

/* values.c */

/* A constant's name in this context, or its number when it has none. */
void state_write_constant(const state_writer *out, const char *key, uint32_t value, reel_group group);

/* The same for REEL_GROUP_ENUM, with null for 0. */
void state_write_enum(const state_writer *out, const char *key, uint32_t value);

/* What getParameter answered last, under the parameter's name. */
void state_write_answer(const state_writer *out, uint32_t name);

/* An object's id, or null. */
void state_write_id(const state_writer *out, const char *key, const void *object);

/* An element of an array. `base` is as api_variable_type has it. */
void state_write_scalar(const state_writer *out, uint32_t base, webgl_scalar value);

/* The indexed bindings that have a buffer. */
void state_write_ranges(const state_writer *out, const char *key, const webgl_buffer_range *ranges,
                        uint32_t count);

/* lists.c */
void state_write_lists(const state_writer *out);

/* objects.c */
void state_write_object(const state_writer *out, const webgl_object *object);

/* images.c */
void state_write_drawing_buffer(const state_writer *out);
void state_write_sampling(const state_writer *out, const webgl_sampling *sampling);
void state_write_texture(const state_writer *out, const webgl_texture *texture);
void state_write_renderbuffer(const state_writer *out, const webgl_renderbuffer *renderbuffer);
void state_write_framebuffer(const state_writer *out, const webgl_framebuffer *framebuffer);

/* programs.c */
void state_write_shader(const state_writer *out, const webgl_shader *shader);
void state_write_program(const state_writer *out, const webgl_program *program);

#endif
