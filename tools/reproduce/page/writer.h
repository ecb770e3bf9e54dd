/*
 * The parts that write a page. Its script is one function, `recording`, which gives an object for each frame.
 * player/recording.d.ts describes that function and the facts that go with it.
 */
#ifndef REPRODUCE_PAGE_WRITER_H
#define REPRODUCE_PAGE_WRITER_H

#include "api/describe.h"
#include "play/edits/folder.h"
#include "reproduce/excerpt.h"
#include "reproduce/page/data.h"
#include "reproduce/page/survey.h"
#include "webgl/session.h"

/* What begins a line with a statement. */
#define STATEMENT "    "

/* What the page's interface shows beside the pictures. */
typedef struct page_facts {
    cJSON *page;     /* The `info` of the page event. */
    cJSON *renderer; /* Of the first context that shows a picture. */
    json_writer steps;
    json_writer references;
    uint64_t step_count;
    bool has_open_reference;  /* The last one may still get a digest. */
    cJSON *replayed;          /* The driver that drew the next one, if no browser did. */
    bool is_copy;             /* The next one went through a 2D canvas. */
    uint32_t errors;          /* A bit for each that the recording raised, from INVALID_ENUM on. */
    uint64_t uniform_offsets; /* All that were bound in uniform buffers, joined with "or". */
    uint64_t missing_calls;
    bool needs_fresh_start; /* The frames cannot run twice on the same contexts. */
} page_facts;

/* Running out of memory is remembered in the texts. */
typedef struct page_writer {
    const excerpt *source;
    page_survey survey;
    shader_folder edits;    /* Empty without `replace_shaders`. */
    webgl_session *session; /* Has run the record that is being written. */
    bytes script;           /* The frames. */
    map constants;          /* The names of those that it uses, by their addresses. */
    map objects;            /* Those that it has made, by object_key. */
    map setup_fences;       /* By id: those of them that a loop does not make again. */
    page_data data;
    page_facts facts;

    uint64_t frame_number;  /* In the original. */
    uint64_t frame_records; /* Of this frame, before the one that is being written. */
    bool is_in_setup;
    bool was_callable; /* Before the call, its context was there and had the function. */
} page_writer;

static inline uint64_t object_key(reel_kind kind, const reel_value *id) {
    return (uint64_t)kind << 32 | (uint32_t)id->integer;
}

static inline describe_style context_style(const webgl_context *context) {
    return webgl_is_2(context) ? DESCRIBE_WEBGL2 : DESCRIBE_BRIEF;
}

/* script.c: replays the excerpt without GL, and fills in the script, the data and the facts. */
reel_status page_script_write(page_writer *self, reel_progress progress, reel_error *error);

/* calls.c: the statements for one call. */
void page_call_write(page_writer *self, const reel_record *record, const reel_effect *effect);

/* literals.c: these append an expression to the script. */
void page_literal_value(page_writer *self, const reel_parameter *parameter, const reel_value *value);
void page_literal_view(page_writer *self, reel_type type, const void *data, size_t size);

/* The declarations of all that the literals name. */
void page_literals_declare(const page_writer *self, bytes *out);

/* facts.c */
void page_facts_begin(page_facts *facts);
void page_facts_follow(page_writer *self, const reel_record *record, const reel_effect *effect);
/* For a call after which the player can stop. Gives the step's number. */
uint64_t page_facts_add_step(page_writer *self, const reel_record *record);
reel_status page_facts_write(page_writer *self, json_writer *json, reel_progress progress, reel_error *error);
void page_facts_free(page_facts *facts);

#endif
