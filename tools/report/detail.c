/* Lists a frame's calls, and decides which steps get a picture within the budgets. */
#include "report/detail.h"

#include "api/describe.h"
#include "inspect/state/state_json.h"

/* What one frame may take. docs/report.md lists these. */
enum {
    MAX_CALLS = 50000,
    MAX_STATE_BYTES = 32 << 20,
    MAX_PICTURED_STEPS = 1000,
    PIXEL_BUDGET = 256 << 20,
    PICTURE_BYTE_BUDGET = 8 << 20,
};

typedef enum importance {
    ANY_STEP = 1,
    PREVIEW = 2,
    END_OF_PASS = 2,
    END_OF_FRAME = 3,
} importance;

typedef struct step {
    uint64_t call;
    int target;
    uint32_t base;
    uint32_t picture;
    uint32_t program_id;
    const reel_shader_program *program;
} step;

static bool is_step(const reel_record *record) {
    return record->function->flags & (REEL_FLAG_DRAW | REEL_FLAG_CLEAR);
}

static size_t step_count(const frame_detail *self) {
    return BYTES_COUNT(&self->steps, step);
}

static uint64_t divide_up(uint64_t amount, uint64_t divisor) {
    return (amount + divisor - 1) / divisor;
}

void detail_begin(frame_detail *self, uint64_t frame, const frame_outline *outline,
                  const shader_part *shaders, reel_replayer *replayer, report_document *document) {
    uint64_t for_count = divide_up(outline->steps + !outline->steps, MAX_PICTURED_STEPS);
    uint64_t for_pixels = divide_up(outline->step_pixels, PIXEL_BUDGET);
    *self = (frame_detail){
        .frame = frame,
        .shaders = shaders,
        .camera = {.replayer = replayer, .document = document},
        .document_size = document->blocks.size,
        .stride = for_count > for_pixels ? for_count : for_pixels,
    };
    json_begin_array(&self->calls, NULL);
}

/* As a frame's pictures pass one budget after another, only the more important ones are still taken. */
static bool can_afford(const frame_detail *self, importance wanted) {
    size_t spent = self->camera.document->blocks.size - self->document_size;
    /* The stride alone keeps the steps to about one budget of pixels, so the limits start at two. */
    return spent < (uint64_t)wanted * PICTURE_BYTE_BUDGET &&
           self->camera.pixels < (wanted + 1ull) * PIXEL_BUDGET;
}

static bool may_leave_target(reel_opcode opcode) {
    switch (opcode) {
    case REEL_OP_bindFramebuffer:
    case REEL_OP_framebufferTexture2D:
    case REEL_OP_framebufferRenderbuffer:
    case REEL_OP_deleteFramebuffer:
    case REEL_OP_createContext:
    case REEL_OP_useContext:
    case REEL_OP_resize:
    case REEL_OP_discard:
    case REEL_OP_loseContext:
    case REEL_OP_contextLost:
        return true;
    default:
        return false;
    }
}

static void shoot_last_step(frame_detail *self) {
    step *last = &BYTES_ITEMS(&self->steps, step)[step_count(self) - 1];
    if (last->target == camera_target(&self->camera)) {
        last->picture = camera_shoot(&self->camera, last->target);
    }
    self->is_step_open = false;
}

/* A step's picture is taken only before the record after it, since an import's stand-in may paint over it. */
static bool is_picture_due(const frame_detail *self, reel_opcode next) {
    if (next == REEL_OP_present || next == REEL_OP_endFrame) {
        return can_afford(self, END_OF_FRAME);
    }
    if (may_leave_target(next)) {
        return can_afford(self, END_OF_PASS);
    }
    bool follows_step = next == REEL_OP_standIn || next == REEL_OP_errors;
    return !follows_step && step_count(self) % self->stride == 0 && can_afford(self, ANY_STEP);
}

void detail_before(frame_detail *self, const reel_record *record) {
    if (self->is_step_open && is_picture_due(self, record->function->opcode)) {
        shoot_last_step(self);
    }
    self->base = 0;
    if (record->function->flags & REEL_FLAG_DRAW && self->call_count < MAX_CALLS &&
        can_afford(self, ANY_STEP)) {
        int target = camera_target(&self->camera);
        if (target != CAMERA_NO_TARGET && !camera_has_seen(&self->camera, target)) {
            self->base = camera_shoot(&self->camera, target);
        }
    }
}

static const char *kind_of(const reel_function *function) {
    static const struct {
        reel_flag flag;
        const char *name;
    } kinds[] = {
        {REEL_FLAG_DRAW, "draw"},       {REEL_FLAG_CLEAR, "clear"}, {REEL_FLAG_UPLOAD, "upload"},
        {REEL_FLAG_UNIFORM, "uniform"}, {REEL_FLAG_STATE, "state"}, {REEL_FLAG_QUERY, "query"},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (function->flags & kinds[i].flag) {
            return kinds[i].name;
        }
    }
    return "other";
}

static void add_call(frame_detail *self, const reel_record *record) {
    const webgl_session *session = self->camera.replayer->session;
    const reel_effect *effect = &session->effect;
    json_writer *json = &self->calls;
    self->call_text.size = 0;
    describe_record(&self->call_text, record, DESCRIBE_BRIEF);
    json_begin_object(json, NULL);
    json_string(json, "text", bytes_text(&self->call_text));
    json_string(json, "kind", kind_of(record->function));
    if (record->function->flags & REEL_FLAG_UNIFORM) {
        const webgl_location *location =
            webgl_find(session, (uint32_t)record->args[0].integer, REEL_KIND_LOCATION);
        json_string(json, "uniform", location ? location->uniform->glsl->name : NULL);
    }
    if (effect->error) {
        json_string(json, "error", reel_enum_name(effect->error, REEL_GROUP_ERROR));
        json_string(json, "reason", effect->reason);
    }
    if (effect->redundant) {
        json_bool(json, "redundant", true);
    }
    if (effect->missing) {
        json_bool(json, "missing", true);
    }
    json_end_object(json);
}

static bool is_attached(const webgl_framebuffer *framebuffer, const webgl_object *object) {
    for (size_t point = 0; framebuffer && point < WEBGL_ATTACHMENT_POINTS; point++) {
        if (framebuffer->attachments[point].object == object) {
            return true;
        }
    }
    return false;
}

static void write_preview(void *user, json_writer *json, const webgl_object *object, uint32_t face,
                          uint32_t level) {
    frame_detail *self = user;
    const webgl_framebuffer *framebuffer = self->camera.replayer->session->context->draw_framebuffer;
    if (object && object->kind == REEL_KIND_TEXTURE && level == 0 && !is_attached(framebuffer, object)) {
        self->camera.may_preview = can_afford(self, PREVIEW);
        json_integer(json, "picture", camera_preview(&self->camera, object, face));
    }
}

static void add_state(frame_detail *self) {
    state_options options = {
        .only_bound = true, .without_sources = true, .write_picture = write_preview, .user = self};
    json_writer json = {.text = self->states};
    json_begin_object(&json, NULL);
    state_write_json(&json, self->camera.replayer->session, &options);
    json_end_object(&json);
    json_finish(&json);
    self->states = json.text;
}

static void add_step(frame_detail *self, const reel_record *record) {
    const webgl_context *context = self->camera.replayer->session->context;
    const webgl_program *program =
        context && record->function->flags & REEL_FLAG_DRAW ? context->program : NULL;
    step added = {
        .call = record->call,
        .target = camera_target(&self->camera),
        .base = self->base,
        .program_id = webgl_id(program),
        .program = shader_part_find(self->shaders, program),
    };
    self->is_step_open = bytes_append(&self->steps, &added, sizeof added) && added.target != CAMERA_NO_TARGET;
    if (self->states.size < MAX_STATE_BYTES) {
        add_state(self);
    }
}

void detail_after(frame_detail *self, const reel_record *record) {
    if (record->function->flags & REEL_FLAG_EVENT) {
        return;
    }
    if (self->call_count++ >= MAX_CALLS) {
        self->is_step_open = false;
        return;
    }
    add_call(self, record);
    camera_notice(&self->camera, record);
    if (is_step(record)) {
        add_step(self, record);
    }
}

static void write_steps(const frame_detail *self, json_writer *json) {
    json_begin_array(json, "steps");
    for (size_t i = 0; i < step_count(self); i++) {
        const step *each = &BYTES_ITEMS(&self->steps, step)[i];
        json_begin_object(json, NULL);
        json_integer(json, "call", (int64_t)each->call);
        json_integer(json, "target", each->target);
        json_integer(json, "base", each->base);
        json_integer(json, "picture", each->picture);
        json_integer(json, "program_id", each->program_id);
        json_integer(json, "program", each->program ? (int64_t)each->program->index : -1);
        json_end_object(json);
    }
    json_end_array(json);
}

reel_status detail_end(frame_detail *self, reel_error *error) {
    if (self->is_step_open) {
        shoot_last_step(self);
    }
    json_end_array(&self->calls);
    if (self->calls.text.failed || self->call_text.failed || self->steps.failed) {
        return error_out_of_memory(error);
    }
    json_writer json = {0};
    json_begin_object(&json, NULL);
    json_raw(&json, "calls", self->calls.text.data, self->calls.text.size);
    write_steps(self, &json);
    camera_write_targets(&self->camera, &json, "targets");
    json_end_object(&json);
    document_add_json(self->camera.document, "frame", self->frame, &json);
    document_add(self->camera.document, "states", self->frame, &self->states);
    return error_copy(error, &self->camera.error);
}

void detail_free(frame_detail *self) {
    camera_free(&self->camera);
    bytes_free(&self->calls.text);
    bytes_free(&self->call_text);
    bytes_free(&self->steps);
    bytes_free(&self->states);
    *self = (frame_detail){0};
}
