/* Lists a frame's calls, and decides which steps get a picture within the budgets. */
#include "report/detail.h"

#include "analysis/target.h"
#include "api/describe.h"
#include "report/step_state.h"

#include <sys/param.h>

/* What one frame may take. docs/report.md lists these. */
enum {
    MAX_CALLS = 50000,
    MAX_STATE_BYTES = 32 << 20,
    ARRAY_BYTES = 2 << 20,
    PIXEL_BUDGET = 256 << 20,
    PICTURE_BYTE_BUDGET = 8 << 20,
};

/* What all of them may take. */
enum {
    TEXTURE_BYTES = 16 << 20,
    GEOMETRY_BYTES = 16 << 20,
};

typedef enum importance {
    ANY_STEP = 1,
    PREVIEW = 2,
    END_OF_PASS = 2,
    END_OF_FRAME = 3,
} importance;

/* One target of a step. A picture is 0 where there is none. */
typedef struct shot {
    int target;
    uint32_t base; /* From before the step. */
    uint32_t picture;
} shot;

typedef struct step {
    uint64_t call;
    size_t first_shot;
    size_t shot_count;
    int source; /* Of a blit. */
    uint32_t program_id;
    const reel_shader_program *program;
} step;

static size_t step_count(const frame_detail *self) {
    return BYTES_COUNT(&self->steps, step);
}

static shot *shots_of(const frame_detail *self, const step *each) {
    return each->shot_count ? BYTES_ITEMS(&self->shots, shot) + each->first_shot : NULL;
}

static step *last_step(const frame_detail *self) {
    return &BYTES_ITEMS(&self->steps, step)[step_count(self) - 1];
}

detail_room detail_room_for(size_t frames) {
    return (detail_room){frames, TEXTURE_BYTES, GEOMETRY_BYTES};
}

void detail_begin(frame_detail *self, uint64_t frame, const frame_outline *outline,
                  const shader_part *shaders, reel_replayer *replayer, report_document *document,
                  detail_room *room) {
    /* Most textures serve the later frames too, so each frame may take half of what is left. */
    size_t for_textures = room->frames > 1 ? room->textures / 2 : room->textures;
    size_t for_geometry = room->frames > 1 ? room->geometry / room->frames : room->geometry;
    *room = (detail_room){room->frames - 1, room->textures - for_textures, room->geometry};
    *self = (frame_detail){
        .frame = frame,
        .shaders = shaders,
        .camera = {.replayer = replayer, .document = document},
        .textures = {.camera = &self->camera, .room = for_textures},
        .geometry = geometry_start(document, for_geometry, outline->metrics[METRIC_DRAWS],
                                   outline->metrics[METRIC_PRIMITIVES]),
        .room = room,
        .array_room = ARRAY_BYTES,
        .stride = outline->step_pixels / PIXEL_BUDGET + 1,
    };
    json_begin_array(&self->calls, NULL);
}

/* As a frame's pictures pass one budget after another, only the more important ones are still taken. */
static bool can_afford(const frame_detail *self, importance wanted) {
    uint64_t spent = self->camera.picture_bytes;
    /* The stride alone keeps the steps to about one budget of pixels, so the limits start at two. */
    return spent < (uint64_t)wanted * PICTURE_BYTE_BUDGET &&
           self->camera.pixels < (wanted + 1ull) * PIXEL_BUDGET;
}

static bool may_leave_target(reel_opcode opcode) {
    switch (opcode) {
    case REEL_OP_bindFramebuffer:
    case REEL_OP_framebufferTexture2D:
    case REEL_OP_framebufferRenderbuffer:
    case REEL_OP_framebufferTextureLayer:
    case REEL_OP_framebufferTextureMultiviewOVR:
    case REEL_OP_drawBuffers:
    case REEL_OP_drawBuffersWEBGL:
    case REEL_OP_invalidateFramebuffer:
    case REEL_OP_invalidateSubFramebuffer:
    case REEL_OP_blitFramebuffer:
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
    shot *shots = shots_of(self, last_step(self));
    for (size_t i = 0; i < last_step(self)->shot_count; i++) {
        shots[i].picture = camera_shoot(&self->camera, shots[i].target);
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

/* A plain clear needs no picture from before it, since it mostly replaces all of its targets. */
static void begin_step(frame_detail *self, const reel_record *record) {
    int targets[CAMERA_MAX_TARGETS];
    step added = {record->call, BYTES_COUNT(&self->shots, shot),
                  camera_targets(&self->camera, record, targets), CAMERA_NO_TARGET};
    bool wants_base = !(record->function->flags & REEL_FLAG_CLEAR) && can_afford(self, ANY_STEP);
    for (size_t i = 0; i < added.shot_count; i++) {
        bool takes_base = wants_base && !camera_has_seen(&self->camera, targets[i]);
        shot taken = {targets[i], takes_base ? camera_shoot(&self->camera, targets[i]) : 0};
        bytes_append(&self->shots, &taken, sizeof taken);
    }
    if (is_blit(record) && added.shot_count) {
        added.source = camera_source(&self->camera, targets[0]);
    }
    const webgl_context *context = self->camera.replayer->session->context;
    if (context && record->function->flags & REEL_FLAG_DRAW) {
        added.program_id = webgl_id(context->program);
        added.program = shader_part_find(self->shaders, context->program);
    }
    geometry_begin_step(&self->geometry, record->function->flags & REEL_FLAG_DRAW);
    self->is_step_open = false;
    self->steps.failed |= self->shots.failed;
    bytes_append(&self->steps, &added, sizeof added);
}

void detail_before(frame_detail *self, const reel_record *record) {
    if (self->is_step_open && is_picture_due(self, record->function->opcode)) {
        shoot_last_step(self);
    }
    if (is_painting(record) && self->call_count < MAX_CALLS) {
        begin_step(self, record);
    }
}

static const char *kind_of(const reel_record *record) {
    static const struct {
        uint32_t flags;
        const char *name;
    } kinds[] = {
        {REEL_FLAG_DRAW, "draw"},     {REEL_FLAG_CLEAR | REEL_FLAG_PAINTS, "clear"},
        {REEL_FLAG_UPLOAD, "upload"}, {REEL_FLAG_UNIFORM, "uniform"},
        {REEL_FLAG_STATE, "state"},   {REEL_FLAG_QUERY, "query"},
    };
    if (is_blit(record)) {
        return "blit";
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (record->function->flags & kinds[i].flags) {
            return kinds[i].name;
        }
    }
    return "other";
}

/* A location in an array stands for its element. */
static void write_uniform_name(json_writer *json, const webgl_location *location) {
    if (!location || location->element == 0) {
        json_string(json, "uniform", location ? location->uniform->glsl->name : NULL);
        return;
    }
    const char *name = location->uniform->glsl->name;
    bytes element = {0};
    bytes_printf(&element, "%.*s[%u]", (int)(strlen(name) - strlen("[0]")), name, location->element);
    json_string(json, "uniform", bytes_text(&element));
    json->text.failed |= element.failed;
    bytes_free(&element);
}

static void add_call(frame_detail *self, const reel_record *record) {
    const webgl_session *session = self->camera.replayer->session;
    const reel_effect *effect = &session->effect;
    json_writer *json = &self->calls;
    self->call_text.size = 0;
    describe_record(&self->call_text, record, naming_of(session->context));
    json_begin_object(json, NULL);
    json_string(json, "text", bytes_text(&self->call_text));
    json_string(json, "kind", kind_of(record));
    if (record->function->flags & REEL_FLAG_UNIFORM) {
        write_uniform_name(json, webgl_find(session, (uint32_t)record->args[0].integer, REEL_KIND_LOCATION));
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
    if (is_painting(record) && !self->steps.failed) {
        self->is_step_open = last_step(self)->shot_count > 0;
        bool has_program = last_step(self)->program_id != 0;
        geometry_end_step(&self->geometry);
        self->camera.may_preview = can_afford(self, PREVIEW);
        if (self->states.size < MAX_STATE_BYTES) {
            step_state_add(&self->states, &self->camera, has_program, &self->array_room);
        }
        if (has_program) {
            album_add_draw(&self->textures, record->call);
        }
    }
}

static void write_shots(json_writer *json, const shot *shots, size_t count) {
    json_begin_array(json, "shots");
    for (size_t i = 0; i < count; i++) {
        json_begin_object(json, NULL);
        json_integer(json, "target", shots[i].target);
        json_integer(json, "base", shots[i].base);
        json_integer(json, "picture", shots[i].picture);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_steps(const frame_detail *self, json_writer *json) {
    json_begin_array(json, "steps");
    for (size_t i = 0; i < step_count(self); i++) {
        const step *each = &BYTES_ITEMS(&self->steps, step)[i];
        json_begin_object(json, NULL);
        json_integer(json, "call", (int64_t)each->call);
        write_shots(json, shots_of(self, each), each->shot_count);
        json_integer(json, "source", each->source);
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
    album_write(&self->textures, &json);
    json_end_object(&json);
    document_add_json(self->camera.document, "frame", self->frame, &json);
    document_add(self->camera.document, "states", self->frame, &self->states);
    document_add_json(self->camera.document, "geometry", self->frame, &self->geometry.lines);
    self->room->textures += self->textures.room;
    self->room->geometry -= MIN(self->room->geometry, self->geometry.spent);
    return error_copy(error, &self->camera.error);
}

void detail_free(frame_detail *self) {
    camera_free(&self->camera);
    album_free(&self->textures);
    bytes_free(&self->geometry.lines.text);
    bytes_free(&self->calls.text);
    bytes_free(&self->call_text);
    bytes_free(&self->steps);
    bytes_free(&self->shots);
    bytes_free(&self->states);
    *self = (frame_detail){0};
}
