/* Arranges the records of an excerpt into the functions of each frame, and writes its events. */
#include "base/json_reader.h"
#include "play/replayer.h"
#include "reproduce/page/writer.h"

#include <glreel/play.h>

#include <inttypes.h>

/* Browsers open no page that is much larger. */
enum {
    MAX_SCRIPT_MEGABYTES = 128,
    MAX_DATA_MEGABYTES = 1024,
};

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static void write_use(page_writer *self) {
    if (self->session->context) {
        bytes_printf(&self->script, STATEMENT "gl = page.useContext(%" PRIu32 ");\n",
                     self->session->context->id);
    }
}

/* A restored context is a new one too, since a page cannot wait for a restoration in mid-frame. */
static void write_creation(page_writer *self, const webgl_context *context) {
    const webgl_drawing_buffer *buffer = &context->drawing_buffer;
    const cJSON *attributes = json_member(recorded_context_info(context), "attributes");
    const char *power = cJSON_GetStringValue(json_member(attributes, "powerPreference"));
    bool is_known = power && (strcmp(power, "high-performance") == 0 || strcmp(power, "low-power") == 0);
    bytes_printf(&self->script,
                 STATEMENT "gl = page.createContext(%" PRIu32 ", \"%s\", %" PRIu32 ", %" PRIu32 ", "
                           "{alpha: %s, antialias: %s, depth: %s, stencil: %s, premultipliedAlpha: %s, "
                           "powerPreference: \"%s\"});\n",
                 context->id, webgl_is_2(context) ? "webgl2" : "webgl", buffer->width, buffer->height,
                 truth(buffer->alpha), truth(buffer->samples), truth(buffer->depth), truth(buffer->stencil),
                 truth(buffer->premultiplied_alpha), is_known ? power : "default");
}

static void write_paint(page_writer *self, const reel_value *picture) {
    const reel_image *image = picture->type == REEL_TYPE_IMAGE ? picture->data : NULL;
    webgl_image target = webgl_color_image(self->session->context, 0);
    if (image && image->width && image->height && target.format) {
        bytes_printf(&self->script,
                     STATEMENT "page.paint({width: %" PRIu32 ", height: %" PRIu32 ", isSrgb: %s}, ",
                     target.width, target.height, truth(webgl_format_is_srgb(target.format)));
        bytes_printf(&self->script, "{width: %" PRIu32 ", height: %" PRIu32 ", pixels: ", image->width,
                     image->height);
        page_literal_view(self, REEL_TYPE_UINT8, reel_image_pixels(image), picture->size - sizeof *image);
        bytes_puts(&self->script, "});\n");
    }
}

static void write_context_event(page_writer *self, const reel_record *record, const webgl_context *context) {
    switch (record->function->opcode) {
    case REEL_OP_createContext:
    case REEL_OP_contextRestored:
        write_creation(self, context);
        break;
    case REEL_OP_resize:
        bytes_printf(&self->script, STATEMENT "page.resize(%" PRIu32 ", %" PRIu32 ");\n",
                     context->drawing_buffer.width, context->drawing_buffer.height);
        break;
    case REEL_OP_discard:
        bytes_puts(&self->script, STATEMENT "page.discard();\n");
        break;
    case REEL_OP_standIn:
    case REEL_OP_earlierPicture:
        write_paint(self, &record->args[0]);
        break;
    default:
        break;
    }
}

static void write_event(page_writer *self, const reel_record *record) {
    const webgl_context *context = self->session->context;
    reel_opcode opcode = record->function->opcode;
    if (opcode == REEL_OP_useContext) {
        write_use(self);
    } else if (opcode == REEL_OP_contextLost && context) {
        bytes_puts(&self->script, STATEMENT "page.loseContext();\n");
    } else if (opcode == REEL_OP_endFrame) {
        bytes_puts(&self->script, "  },\n}, ");
    } else if (context && !context->is_lost) {
        write_context_event(self, record, context);
    }
}

/* Opens the function that the next record belongs to, unless it is open. */
static void open_function(page_writer *self, uint64_t frame) {
    uint64_t setup_size = BYTES_ITEMS(&self->survey.setup_sizes, uint64_t)[frame];
    bool begins_frame = self->frame_records == 0;
    if (!begins_frame && self->frame_records != setup_size) {
        return;
    }
    if (begins_frame) {
        reel_set_next(&self->source->frames, frame ? self->frame_number + 1 : 0, &self->frame_number);
        bytes_printf(&self->script, "{\n  number: %" PRIu64 ",\n", self->frame_number);
    }
    self->is_in_setup = self->frame_records < setup_size;
    self->facts.needs_fresh_start |= self->is_in_setup && frame > 0;
    bytes_puts(&self->script, begins_frame ? "" : "  },\n");
    bytes_puts(&self->script, self->is_in_setup ? "  setUp() {\n" : "  *draw() {\n");
    write_use(self);
}

static reel_status before_record(void *user, const reel_record *record, reel_error *error) {
    (void)error;
    page_writer *self = user;
    const webgl_session *session = self->session;
    uint32_t opcode = record->function->opcode;
    if (record->frame >= BYTES_COUNT(&self->survey.setup_sizes, uint64_t)) {
        return REEL_END;
    }
    open_function(self, record->frame);
    self->was_callable = session->context && !session->context->is_lost && opcode < API_OPCODE_LIMIT &&
                         webgl_has(session->context, session->needed_extensions[opcode]);
    if (opcode == REEL_OP_release && map_get(&session->contexts, (uint32_t)record->args[0].integer)) {
        bytes_printf(&self->script, STATEMENT "page.releaseContext(%" PRId64 ");\n", record->args[0].integer);
        self->facts.needs_fresh_start |= !self->is_in_setup;
    }
    return REEL_OK;
}

static reel_status after_record(void *user, const reel_record *record, const reel_effect *effect,
                                reel_error *error) {
    page_writer *self = user;
    if (record->function->flags & REEL_FLAG_EVENT) {
        write_event(self, record);
    } else {
        page_call_write(self, record, effect);
    }
    page_facts_follow(self, record, effect);
    self->frame_records = record->function->opcode == REEL_OP_endFrame ? 0 : self->frame_records + 1;
    if (self->script.size > (size_t)MAX_SCRIPT_MEGABYTES << 20 ||
        self->data.size > (uint64_t)MAX_DATA_MEGABYTES << 20) {
        return reel_error_set(error, REEL_ERROR_LIMIT,
                              "a page holds at most %d MiB of calls and %d MiB of data; choose fewer frames",
                              MAX_SCRIPT_MEGABYTES, MAX_DATA_MEGABYTES);
    }
    return self->script.failed ? error_out_of_memory(error) : REEL_OK;
}

reel_status page_script_write(page_writer *self, reel_progress progress, reel_error *error) {
    reel_replayer *replayer;
    reel_status status = reel_replayer_create(&(reel_replayer_desc){.no_gl = true}, &replayer, error);
    if (status != REEL_OK) {
        return status;
    }
    self->session = replayer->session;
    reel_error damage;
    reel_play_desc play = {.path = self->source->file.path.text,
                           .replayer = replayer,
                           .user = self,
                           .before = before_record,
                           .after = after_record,
                           .progress = progress,
                           .activity = "writing",
                           .damage = &damage};
    status = reel_play(&play, error);
    self->session = NULL;
    reel_replayer_destroy(replayer);
    page_data_finish(&self->data);
    return status == REEL_END ? REEL_OK : status;
}
