/* Replays an excerpt without GL, to learn where each set-up ends and where attributes are located. */
#include "reproduce/page/survey.h"

#include "inspect/trim/passes.h"
#include "play/replayer.h"
#include "reproduce/excerpt.h"

#include <glreel/play.h>

typedef struct surveyor {
    page_survey *found;
    const webgl_session *session;
    map last_links; /* By program. */
    uint64_t frame_records;
    uint64_t setup_size;
} surveyor;

static bool add_link(surveyor *self, const reel_record *record, const webgl_executable *executable) {
    const glsl_program *glsl = executable->glsl;
    arena *memory = &self->found->memory;
    surveyed_link *link =
        arena_alloc(memory, sizeof *link + glsl->attribute_count * sizeof *link->attributes);
    for (; link && link->count < glsl->attribute_count; link->count++) {
        const char *name = glsl->attributes[link->count].name;
        link->attributes[link->count] = (surveyed_attribute){arena_string(memory, name, strlen(name)), -1};
        if (!link->attributes[link->count].name) {
            return false;
        }
    }
    return link && map_put(&self->found->links, record->call, link) &&
           map_put(&self->last_links, executable->program_id, link);
}

static bool is_text(const reel_value *value, const char *text) {
    return value->type == REEL_TYPE_STRING && value->data && value->size == strlen(text) &&
           memcmp(value->data, text, value->size) == 0;
}

/* The replay learns the browser's locations only as the page asks for them, so each answer may move them. */
static void locate_attributes(surveyed_link *link, const webgl_executable *executable,
                              const reel_record *record, const reel_effect *effect) {
    for (size_t i = 0; i < link->count; i++) {
        surveyed_attribute *attribute = &link->attributes[i];
        if (executable->glsl->attributes[i].location >= 0) {
            continue; /* The shader places it. */
        }
        if (executable->attribute_locations[i] >= 0) {
            attribute->location = executable->attribute_locations[i];
        } else if (record->function->opcode == REEL_OP_getAttribLocation &&
                   is_text(&record->args[1], attribute->name)) {
            attribute->location = (int32_t)effect->result.integer;
        }
    }
}

/* False when out of memory. */
static bool follow_program(surveyor *self, const reel_record *record, const reel_effect *effect) {
    const webgl_program *program =
        webgl_find(self->session, (uint32_t)record->args[0].integer, REEL_KIND_PROGRAM);
    if (effect->error || self->session->context->is_lost || !program || !program->executable) {
        return true;
    }
    if (record->function->opcode == REEL_OP_linkProgram && !add_link(self, record, program->executable)) {
        return false;
    }
    surveyed_link *link = map_get(&self->last_links, program->object.id);
    if (link && link->count == program->executable->glsl->attribute_count) {
        locate_attributes(link, program->executable, record, effect);
    }
    return true;
}

static reel_status follow(void *user, const reel_record *record, const reel_effect *effect,
                          reel_error *error) {
    surveyor *self = user;
    reel_opcode opcode = record->function->opcode;
    bool has_memory = true;
    self->frame_records++;
    if (trim_is_start_note(record)) {
        self->setup_size = self->frame_records;
    } else if (opcode == REEL_OP_endFrame) {
        has_memory = bytes_append(&self->found->setup_sizes, &self->setup_size, sizeof self->setup_size);
        self->frame_records = 0;
        self->setup_size = 0;
    } else if (opcode == REEL_OP_linkProgram || opcode == REEL_OP_getAttribLocation) {
        has_memory = follow_program(self, record, effect);
    }
    return has_memory ? REEL_OK : error_out_of_memory(error);
}

reel_status page_survey_make(page_survey *self, const char *trace, reel_progress progress,
                             reel_error *error) {
    *self = (page_survey){0};
    reel_replayer *replayer;
    reel_status status = reel_replayer_create(&(reel_replayer_desc){.no_gl = true}, &replayer, error);
    if (status != REEL_OK) {
        return status;
    }
    surveyor follower = {.found = self, .session = replayer->session};
    reel_error damage;
    reel_play_desc play = {.path = trace,
                           .replayer = replayer,
                           .user = &follower,
                           .after = follow,
                           .progress = progress,
                           .activity = "reading",
                           .damage = &damage};
    status = reel_play(&play, error);
    map_free(&follower.last_links);
    reel_replayer_destroy(replayer);
    return status == REEL_END ? REEL_OK : status;
}

void page_survey_free(page_survey *self) {
    map_free(&self->links);
    bytes_free(&self->setup_sizes);
    arena_free(&self->memory);
}
