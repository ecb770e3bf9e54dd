/* The reader's state, shared by sequential reading (reader.c) and by what uses the index (reader_index.c). */
#ifndef CONTAINER_READER_H
#define CONTAINER_READER_H

#include "container/block.h"
#include "container/payloads.h"

#include <glreel/trace.h>

struct reel_reader {
    const uint32_t *next_word;
    const uint32_t *end_word;
    record_cursor cursor;
    reel_record record;

    char *path;
    bool skip_payloads;
    bool shows_input;
    block_source source;
    uint64_t next_block;
    bytes body;
    bytes words;
    bytes scrubbed;
    reel_error ending; /* Set once reading can go no further. */

    payload_store store;
    payload_cache payloads;

    bytes index;
    bytes summary_json;
    bytes lost;
};

/* Makes the reader go on from a block. */
void reader_move_to(reel_reader *reader, const index_entry *block);

#endif
