/* Counts a stream of records, for the summary block. */
#ifndef CONTAINER_SUMMARY_H
#define CONTAINER_SUMMARY_H

#include "api/api.h"
#include "base/bytes.h"

#include <glreel/trace.h>

#include <cJSON.h>

enum {
    SUMMARY_LACK_COUNT = 8
};

/* The keys of the summary's "missing" object, by the bits of reel_lack. */
extern const char *const summary_lack_names[SUMMARY_LACK_COUNT];

/* A zeroed one is empty. */
typedef struct summary_builder {
    reel_summary totals;
    uint64_t calls_by_opcode[API_OPCODE_LIMIT];
    uint64_t draws_by_lack[SUMMARY_LACK_COUNT];
    uint64_t stand_in_pictures;
    cJSON *page;
    cJSON *contexts;
    size_t listed_size; /* Of the text that those two came from. */
    bool is_cut;
    bytes lost;
    bytes unrecorded;
} summary_builder;

/* The version of WebGL, 1 or 2, that a createContext event gives its context. */
uint32_t summary_context_version(const reel_record *creation);

void summary_add(summary_builder *summary, const reel_record *record, uint32_t context);

/* Marks the trace as ending early, unless it has a reason for that already. */
void summary_set_lost(summary_builder *summary, const char *reason, size_t length);

/* Replaces the contents of `json`. False when out of memory. */
bool summary_to_json(const summary_builder *summary, uint32_t format_version, bytes *json);

void summary_free(summary_builder *summary);

/* Reads the totals back. `texts` keeps the strings that they point to. */
bool summary_parse(const bytes *json, reel_summary *totals, bytes *texts);

/* Whether the trace ends early, and does not only lack a context. */
bool summary_is_cut(const reel_summary *totals);

/* Removes from a stored summary what privacy_scrub removes from the records. False when out of memory. */
bool summary_scrub(bytes *json);

#endif
