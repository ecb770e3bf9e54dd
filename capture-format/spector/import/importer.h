/*
 * One frame's calls do not stand alone: engines skip state that has not changed, and Spector.js drops most
 * data. So the importer follows the commands to learn what is known of each object, and before each draw
 * makes the calls that bring the trace to that draw's snapshot. "The page" is what the capture says, and
 * "the trace" what has been emitted.
 */
#ifndef SPECTOR_IMPORT_IMPORTER_H
#define SPECTOR_IMPORT_IMPORTER_H

#include "base/json_writer.h"
#include "spector/import/objects.h"
#include "spector/sources.h"
#include "spector/state.h"

#include <sys/param.h>

enum {
    IMPORT_MAX_OBJECT_MEMORY = 256 << 20,
    IMPORT_KEPT_PICTURE_TEXTURES = 128,
    IMPORT_MAX_LISTS = 3, /* Among the arguments of one call. */
    IMPORT_MAX_OUTPUTS = 16,
};

/* A texture that is made from a snapshot's pictures, or that marks their absence. */
typedef struct picture_texture {
    import_texture texture;
    uint64_t key;
    uint64_t last_use;
    uint32_t lacks;
    bool has_mipmaps;
} picture_texture;

typedef struct importer {
    const reel_sink *sink;
    reel_error failure; /* The first one. Nothing is emitted after it. */
    uint64_t call_count;
    uint32_t last_id;
    bool is_webgl2;
    bool has_companion;
    uint64_t extensions; /* A bit for each api_extension that is on. */

    arena memory;
    map objects;
    spector_sources sources;
    const spector_source *last_compiled;
    map programs;
    map uniforms;
    map spelled_values;
    map blocks;
    map feedbacks;

    page_bindings page;
    trace_bindings trace;
    spector_state state; /* Of the page and the trace alike. NaN where unknown. */
    import_buffer unknown_indices;
    picture_texture picture_textures[IMPORT_KEPT_PICTURE_TEXTURES];
    uint64_t picture_uses;
    bytes filled_places; /* import_place items: of objects older than the capture, and known since. */

    node *next_command; /* While the additions before it are followed. */
    bytes lists[IMPORT_MAX_LISTS];
    size_t given_lists; /* By the companion, for the next call that has lists. */

    import_surface canvas;
    uint32_t canvas_planes; /* Those that it has. */
    bool lacks_first_picture;
    bool lacks_canvas_write; /* By a blit or a clear, which no stand-in has made up for. */
    bytes last_canvas_picture;
    bytes scratch;
} importer;

/* A command, or one of the companion's additions. */
typedef struct import_command {
    node *json;
    node *arguments[REEL_MAX_ARGUMENTS];
    reel_record call; /* With its scalar arguments filled in, and its lists unless it sets a uniform. */
    bool lacks_list;
    bool has_range; /* It takes only a part of its array. */
} import_command;

static inline uint32_t import_integer(const import_command *command, size_t argument) {
    return (uint32_t)command->call.args[argument].integer;
}

/* emit.c */

#define IMPORT_CALL(name) ((reel_record){.function = reel_function_by_opcode(REEL_OP_##name)})
#define IMPORT_CALL_WITH(name, ...)                                                                          \
    ((reel_record){.function = reel_function_by_opcode(REEL_OP_##name), .args = {__VA_ARGS__}})
#define EMIT(self, name, ...) import_emit(self, &IMPORT_CALL_WITH(name, __VA_ARGS__))

void import_emit(importer *self, const reel_record *record);

/* Emits a call that makes an object, and gives its id. */
uint32_t import_emit_create(importer *self, reel_record record);

/* Says that a command is not carried over. */
void import_emit_note(importer *self, node *command);

/* Keeps the first failure. True for REEL_OK. */
bool import_check(importer *self, reel_status status, const reel_error *error);

/* The same, for the outcome of an allocation. */
bool import_check_memory(importer *self, bool is_allocated);

/* Adds zeroed memory to a table. NULL after a failure. */
void *import_remember(importer *self, map *table, uint64_t key, size_t size);

/* The object of a tag, which is created at first sight. NULL for any other value. */
void *import_object_of(importer *self, reel_kind kind, node *tagged);

/* arguments.c */

/* False unless the command is a known call with all its arguments. */
bool import_read_command(importer *self, node *json, import_command *command);
int64_t import_named_argument(const import_command *command, const char *name, int64_t otherwise);

/* Takes the companion's word on the lists of the next call. */
void import_keep_lists(importer *self, node *lists);

static inline spector_size import_size_arguments(const import_command *command) {
    return (spector_size){import_named_argument(command, "width", 0) & INT32_MAX,
                          import_named_argument(command, "height", 0) & INT32_MAX};
}

/* data.c */

/* The bits of a float, or of a signed or unsigned integer. False for a number that is none. */
bool import_word_of(double number, bool is_float, uint32_t *word);

/* A number, or the value of a constant's name; else NaN. */
double import_read_setting(node *value);

/* The members "width" and "height". One that is absent or too large is 0. */
spector_size import_read_size(const node *holder);

/* The items of an array, or of a typed array as JSON spells it. Gives their number, or -1 past `limit`. */
int import_read_numbers(const node *list, double *numbers, int limit);

/* Decodes what the companion stored into `self->scratch`. False for any other value. */
bool import_read_data(importer *self, node *value);

/* These two leave `image` empty when there is no picture. */
void import_read_picture(importer *self, picture *image, const char *url);
void import_read_pixels(importer *self, picture *image, node *stored);

/* An image value, valid until `self->scratch` changes; null for an empty picture. */
reel_value import_image_value(importer *self, const picture *image);

/* settings.c */

/* Emits a call that sets fixed-function state. */
void import_set(importer *self, const reel_record *call);

/* These emit the calls that the trace needs to reach a state, or the state groups in `holder`. */
void import_reach_state(importer *self, const spector_state *state);
void import_reach_snapshot(importer *self, node *holder);

/* Emits an upload that the importer made up, which the page's way of unpacking must not touch. */
void import_emit_own_upload(importer *self, const reel_record *call);

/* buffers.c */

/* The page's binding point, or NULL for a target that is none. */
import_buffer **import_page_buffer(importer *self, uint32_t target);

/* Follows a call that binds a buffer, or that writes to one from elsewhere. */
void import_follow_buffer(importer *self, const import_command *command);
void import_forget_buffer(import_buffer *buffer);

void import_bind_range(importer *self, uint32_t target, uint32_t index, import_range range);
void import_bind_buffer(importer *self, uint32_t target, const import_buffer *buffer);
void import_upload_buffer(importer *self, const import_command *command);

/* Takes a snapshot's word on the buffer's size, and on the types that it is read as (a bit for each byte
 * size). */
void import_settle_buffer(importer *self, import_buffer *buffer, node *tagged, uint32_t sizes,
                          bool as_floats);

/* The lowest and highest of some indices, as a range of vertices. False when they are not at hand. */
bool import_index_range(const import_buffer *buffer, byte_range indices, uint32_t index_size,
                        byte_range *vertices);

/* Binds the buffer with its contents, and tells whether they cover the range; else marks them missing. */
bool import_use_buffer(importer *self, import_buffer *buffer, uint32_t target, byte_range needed);

/* The same for all of a buffer that holds no indices. The second makes room in place of a mark. */
bool import_use_whole_buffer(importer *self, import_buffer *buffer);
bool import_use_output_buffer(importer *self, import_buffer *buffer);

/* vertices.c */

void import_follow_attribute(importer *self, const import_command *command);

/* Like each `prepare` function: emits what a draw needs, and gives the reel_lack bits. */
uint32_t import_prepare_vertices(importer *self, const import_command *draw, node *snapshot);

/* programs.c */

void import_compile_new_shaders(importer *self);
void import_follow_uniform(importer *self, const import_command *command);
uint32_t import_prepare_program(importer *self, spector_pair shaders, node *snapshot);

/* blocks.c */

uint32_t import_prepare_blocks(importer *self, node *snapshot);

/* feedback.c */

typedef struct import_feedback import_feedback;

/* The buffers that one draw writes to. */
typedef struct import_outputs {
    import_feedback *feedback; /* NULL unless it is active in the trace. */
    uint32_t count;
    import_range ranges[IMPORT_MAX_OUTPUTS];
    int64_t strides[IMPORT_MAX_OUTPUTS];
    bool is_whole[IMPORT_MAX_OUTPUTS]; /* The trace had all of the buffer before the draw. */
} import_outputs;

void import_follow_feedback(importer *self, const import_command *command);

/* For a program that is about to be linked. */
void import_emit_varyings(importer *self, uint32_t program, node *snapshot);

/* These go around every draw. The first gives reel_lack bits, and the second takes all of the draw's. */
uint32_t import_begin_feedback(importer *self, node *snapshot, import_outputs *outputs);
void import_end_feedback(importer *self, const import_command *draw, const import_outputs *outputs,
                         uint32_t lacks);

/* surfaces.c. Planes are named by clear's bits. */

import_place import_whole(import_surface *surface);

/* The planes in which the trace has what the page had, and the two ways in which that changes. */
uint32_t import_known_planes(import_place place);
void import_learn(import_place place, uint32_t planes);
void import_forget(import_place place, uint32_t planes);

/* Replaces a surface with one that is known. */
void import_renew_surface(import_surface *surface, import_surface made);

/* Takes the size and format that Spector keeps beside a tag. A changed surface's contents are unknown. */
void import_describe_surface(import_surface *surface, node *tagged);

/* The format and type of an upload that defines it. The type is 0 when there is none. */
webgl_layout import_surface_layout(const importer *self, const import_surface *surface);

/* textures.c */

typedef struct import_levels {
    uint32_t first;
    uint32_t last;
} import_levels;

import_texture *import_texture_of(importer *self, uint32_t target, node *tagged);
void import_empty_texture(import_texture *texture);
void import_follow_texture(importer *self, const import_command *command);

/* Those that mipmaps take, with this base and maximum level. */
import_levels import_levels_in_use(const import_texture *texture, double base, double most);

/* These bind to the trace's active unit. */
void import_bind_texture(importer *self, uint32_t target, const import_texture *texture);
void import_emit_for_texture(importer *self, const import_texture *texture, const reel_record *call);

/* Defines one image, with pixels that are null or missing. */
void import_emit_image(importer *self, const import_texture *texture, uint32_t face, uint32_t level,
                       reel_value pixels);

/* Makes room in the trace for the images whose size is known, or follows from the first one's. */
void import_allocate_texture(importer *self, import_texture *texture, bool with_mipmaps);

/* uploads.c */

void import_follow_upload(importer *self, import_texture *texture, const import_command *command);

/* An ImageData's pixels wait for a snapshot to tell their size. */
void import_settle_texture(importer *self, import_texture *texture, spector_size size);

/* sampling.c */

double import_parameter(const import_sampling *sampling, uint32_t name);
void import_set_texture_parameter(importer *self, import_texture *texture, uint32_t name, double value);
void import_follow_sampler(importer *self, const import_command *command);

/* Gives the texture, which may be NULL, and the trace's active unit what a snapshot says of them. */
void import_reach_sampling(importer *self, import_texture *texture, node *described);

/* texels.c. False when the capture lacks the pixels. A value is valid until `self->scratch` changes. */

bool import_read_view(importer *self, node *given, uint32_t texel_type, reel_value *view);
bool import_read_image(importer *self, const import_command *command, uint32_t last, reel_value *value);

/* An ImageData's pixels are kept until they are taken with a size that fits them. */
void import_keep_image_data(importer *self, bytes *kept, const node *data);
bool import_take_image_data(importer *self, bytes *kept, spector_size size, uint32_t format,
                            reel_value *value);

/* samplers.c */

/* The target of the textures that a type of uniform samples; 0 for a type that is no sampler. */
uint32_t import_sampled_target(uint32_t type);

uint32_t import_prepare_samplers(importer *self, node *snapshot);

/* framebuffers.c */

void import_follow_framebuffer(importer *self, const import_command *command);
void import_follow_renderbuffer(importer *self, const import_command *command);

/* Takes a snapshot's word on the attachments of the page's draw framebuffer. */
void import_read_framebuffer(importer *self, import_framebuffer *framebuffer, node *described);
import_place import_attached_place(const import_attachment *attachment);

/* These bind the page's draw and read framebuffer. The second gives where one plane is read from. */
void import_use_framebuffer(importer *self);
import_place import_use_source(importer *self, uint32_t plane);

/* targets.c */

void import_follow_clear(importer *self, const import_command *command);
void import_follow_blit(importer *self, const import_command *command);
void import_follow_invalidation(importer *self, const import_command *command);
void import_drop_waiting_clears(import_framebuffer *framebuffer);

uint32_t import_prepare_target(importer *self, node *snapshot);

/* Forgets what a draw that lacks something may have written. */
void import_spoil_target(importer *self, uint32_t lacks);

/* canvas.c. A `holder` is a command, or the initial or final state. */

void import_read_attachment_picture(importer *self, picture *image, node *holder);
void import_resize_canvas(importer *self, spector_size size);

/* Takes the bound framebuffer, and the canvas's size and picture. */
void import_follow_visual_state(importer *self, node *holder);

/* For a canvas that keeps its contents between frames. */
void import_restore_canvas(importer *self, node *init_state, node *from_companion);

void import_present(importer *self, node *end_state, node *from_companion);

/* commands.c */

void import_enable_extension(importer *self, const char *name, size_t length);
void import_follow(importer *self, node *json, bool is_addition);

/* embedded.c */

reel_status import_embedded_trace(const spector_capture *capture, const reel_sink *sink, reel_error *error);

#endif
