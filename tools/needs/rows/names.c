/* The rows that a profile has, and the names that all rows share. */
#include "needs/rows/rows.h"

void name_constant(bytes *name, uint32_t value, reel_group group) {
    static const char *const suffixes[] = {"_EXT", "_OES", "_WEBGL"};
    const char *text = reel_enum_name(value, group);
    text = text ? text : "?";
    size_t length = strlen(text);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        const char *last_word = strrchr(text, '_');
        if (last_word && strcmp(last_word, suffixes[i]) == 0) {
            length = (size_t)(last_word - text);
        }
    }
    bytes_append(name, text, length);
}

void tally_phrase(tally *counts, reel_need_kind kind, const char *phrase) {
    tally_count(counts, tally_row_named(counts, kind, phrase, 0), 0);
}

void tally_phrases(tally *counts, reel_need_kind kind, const needs_phrase *phrases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (phrases[i].is_used) {
            tally_phrase(counts, kind, phrases[i].text);
        }
    }
}

const char *needs_limit_name(needs_limit limit) {
    return offer_limit_name(needs_limit_names[limit], 2);
}

static uint32_t name_limit(bytes *name, const uint32_t *words) {
    bytes_puts(name, needs_limit_name(words[0]));
    return words[0];
}

void rows_of_demand(tally *counts, const needs_demand *demand) {
    if (demand->version) {
        tally_phrase(counts, REEL_NEED_VERSION, demand->version == 2 ? "WebGL 2" : "WebGL 1");
    }
    for (uint64_t rest = demand->extensions; rest; rest &= rest - 1) {
        tally_phrase(counts, REEL_NEED_EXTENSION, api_extension_names[__builtin_ctzll(rest)]);
    }
    for (needs_limit limit = 0; limit < NEEDS_LIMIT_COUNT; limit++) {
        if (demand->limits[limit]) {
            tally_row *row = tally_row_keyed(counts, name_limit, (tally_key){REEL_NEED_LIMIT, {limit}});
            tally_count(counts, row, demand->limits[limit]);
        }
    }
}
