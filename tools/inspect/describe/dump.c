/* Lists the records of a trace that pass a filter. */
#include "api/describe.h"
#include "base/json_reader.h"
#include "base/map.h"
#include "container/summary.h"

#include <glreel/describe.h>
#include <glreel/play.h>

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct listing {
    const reel_dump_desc *desc;
    reel_set frames;
    reel_set calls;
    bool *functions;     /* By row of api_functions. */
    map webgl2_contexts; /* Only the keys, which are ids, matter. */
    FILE *stream;
    json_writer json;
    bytes line;
} listing;

static reel_status choose_functions(const char *patterns, bool *chosen, reel_error *error) {
    char *list = strdup(patterns);
    reel_status status = list && chosen ? REEL_OK : error_out_of_memory(error);
    char *rest = chosen ? list : NULL;
    for (const char *pattern; status == REEL_OK && (pattern = strsep(&rest, ","));) {
        bool matches = false;
        for (size_t i = 0; i < api_function_count; i++) {
            if (fnmatch(pattern, api_functions[i].name, FNM_CASEFOLD) == 0) {
                chosen[i] = matches = true;
            }
        }
        if (!matches) {
            status = reel_error_set(
                error, REEL_ERROR_ARGUMENT,
                "no WebGL function matches \"%s\"; write a name like drawElements, or 'draw*'", pattern);
        }
    }
    free(list);
    return status;
}

static bool is_past(const reel_set *set, uint64_t number) {
    return set->count && number > set->ranges[set->count - 1].last;
}

static reel_status list_record(void *user, const reel_record *record, reel_error *error) {
    listing *self = user;
    if (is_past(&self->frames, record->frame) || is_past(&self->calls, record->call)) {
        return REEL_END;
    }
    if (record->function->opcode == REEL_OP_createContext && summary_context_version(record) == 2 &&
        !map_put(&self->webgl2_contexts, (uint64_t)record->args[0].integer, self)) {
        return error_out_of_memory(error);
    }
    bool is_call = !(record->function->flags & REEL_FLAG_EVENT);
    if (!self->functions[record->function - api_functions] ||
        !reel_set_chooses(&self->frames, record->frame) ||
        (self->calls.count && !(is_call && reel_set_has(&self->calls, record->call)))) {
        return REEL_OK;
    }
    describe_style style =
        (self->desc->full ? DESCRIBE_FULL : DESCRIBE_BRIEF) |
        (map_get(&self->webgl2_contexts, record->context) ? DESCRIBE_WEBGL2 : DESCRIBE_BRIEF);
    if (self->desc->json) {
        json_begin_object(&self->json, NULL);
        describe_record_json(&self->json, record, style);
        json_end_object(&self->json);
    } else {
        self->line.size = 0;
        describe_record(&self->line, record, style);
        if (is_call) {
            fprintf(self->stream, "%6" PRIu64 " %9" PRIu64 "  %s\n", record->frame, record->call,
                    bytes_text(&self->line));
        } else {
            fprintf(self->stream, "%6" PRIu64 " %9s  %s\n", record->frame, "-", bytes_text(&self->line));
        }
    }
    return ferror(self->stream) ? REEL_END : REEL_OK;
}

/* Takes the WebGL 2 contexts that the summary lists, and gives their number. */
static uint64_t take_listed_contexts(listing *self) {
    cJSON *details = cJSON_Parse(reel_reader_summary_json(self->desc->reader));
    uint64_t count = 0;
    const cJSON *context;
    cJSON_ArrayForEach(context, json_member(details, "contexts")) {
        double id = cJSON_GetNumberValue(json_member(context, "id"));
        if (cJSON_GetNumberValue(json_member(context, "version")) == 2 && id >= 1 && id <= UINT32_MAX) {
            count += map_put(&self->webgl2_contexts, (uint64_t)id, self);
        }
    }
    cJSON_Delete(details);
    return count;
}

/* Seeking skips the creation of contexts, so it must be known without that which are WebGL 2. */
static reel_status seek_first_chosen(listing *self, reel_error *error) {
    reel_reader *reader = self->desc->reader;
    reel_summary summary;
    reel_status status = reel_reader_summary(reader, false, &summary, error);
    if (status != REEL_OK) {
        return status;
    }
    if (summary.webgl2_contexts > 0 && take_listed_contexts(self) < summary.webgl2_contexts) {
        return reel_reader_seek_call(reader, 0, error);
    }
    return self->calls.count ? reel_reader_seek_call(reader, self->calls.ranges[0].first, error)
                             : reel_reader_seek_frame(reader, self->frames.ranges[0].first, error);
}

static reel_status list_records(listing *self, reel_error *error) {
    reel_status status = self->calls.count || self->frames.count ? seek_first_chosen(self, error) : REEL_OK;
    reel_play_desc play = {.reader = self->desc->reader, .user = self, .before = list_record};
    return status == REEL_OK ? reel_play(&play, error) : status;
}

reel_status reel_dump(const reel_dump_desc *desc, FILE *stream, reel_error *error) {
    listing self = {
        .desc = desc,
        .frames = desc->frames ? *desc->frames : (reel_set){0},
        .calls = desc->calls ? *desc->calls : (reel_set){0},
        .functions = calloc(api_function_count, sizeof(bool)),
        .stream = stream,
        .json = {.stream = stream, .indented_depth = 2},
    };
    reel_status status = choose_functions(desc->functions ? desc->functions : "*", self.functions, error);
    /* A listing gets pasted into bug reports, so a player's input is in it only when asked for by name. */
    reel_reader_show_input(desc->reader, desc->functions && strstr(desc->functions, "input"));
    if (status == REEL_OK && desc->json) {
        json_begin_object(&self.json, NULL);
        json_begin_array(&self.json, "records");
        status = list_records(&self, error);
        json_end_array(&self.json);
        json_end_object(&self.json);
        json_finish(&self.json);
    } else if (status == REEL_OK) {
        fprintf(stream, "%6s %9s\n", "frame", "call");
        status = list_records(&self, error);
    }
    reel_reader_show_input(desc->reader, false);
    bytes_free(&self.line);
    map_free(&self.webgl2_contexts);
    free(self.functions);
    return status;
}
