/* Reads a trace from front to back, block by block. */
#include "container/reader.h"

#include "container/packing.h"
#include "container/privacy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAYLOAD_CACHE_SIZE = 32 << 20,
    PREFETCH_WORDS = 128,
};

static reel_status load_payload(void *user, uint64_t offset, reel_value *value, reel_error *error) {
    reel_reader *reader = user;
    if (offset >= reader->next_block) {
        return reel_error_set(error, REEL_ERROR_FORMAT, "a payload is used before it is stored");
    }
    if (reader->skip_payloads && value->type >= REEL_TYPE_IMAGE) {
        return REEL_OK;
    }
    const bytes *payload;
    reel_status status = payload_cache_get(&reader->payloads, &reader->source, offset, &payload, error);
    if (status != REEL_OK) {
        return status;
    }
    if (payload->size != value->size || !payload->data) {
        return reel_error_set(error, REEL_ERROR_FORMAT, "the payload at byte %" PRIu64 " has the wrong size",
                              offset);
    }
    value->data = payload->data;
    return REEL_OK;
}

reel_status reel_reader_open(const reel_reader_desc *desc, reel_reader **opened, reel_error *error) {
    *opened = NULL;
    if (!desc->path) {
        return reel_error_set(error, REEL_ERROR_ARGUMENT, "a reader needs a path");
    }
    reel_reader *reader = calloc(1, sizeof *reader);
    if (!reader) {
        return error_out_of_memory(error);
    }
    reader->path = strdup(desc->path);
    reader->skip_payloads = desc->skip_payloads;
    reader->next_block = sizeof(file_header);
    reader->store = (payload_store){.user = reader, .load = load_payload};
    reel_status status = block_source_open(&reader->source, desc->path, error);
    if (status == REEL_OK && !reader->path) {
        status = error_out_of_memory(error);
    }
    if (status != REEL_OK) {
        reel_error_prefix(error, "%s", desc->path);
        reel_reader_destroy(reader);
        return status;
    }
    *opened = reader;
    return REEL_OK;
}

void reel_reader_destroy(reel_reader *reader) {
    if (!reader) {
        return;
    }
    block_source_close(&reader->source);
    payload_cache_clear(&reader->payloads);
    bytes_free(&reader->body);
    bytes_free(&reader->words);
    bytes_free(&reader->scrubbed);
    bytes_free(&reader->index);
    bytes_free(&reader->summary_json);
    bytes_free(&reader->lost);
    free(reader->path);
    free(reader);
}

void reader_move_to(reel_reader *reader, const index_entry *block) {
    reader->next_block = block->offset;
    reader->cursor = (record_cursor){.calls = block->calls, .frames = block->frames};
    reader->next_word = reader->end_word = NULL;
    reader->ending.status = REEL_OK;
}

static reel_status load_records(reel_reader *reader, const block_header *header, reel_error *error) {
    reel_status status = block_read_body(&reader->source, reader->next_block, header, &reader->body, error);
    if (status != REEL_OK) {
        return status;
    }
    status = packing_unpack(reader->body.data, reader->body.size, &reader->words, error);
    if (status != REEL_OK) {
        reel_error_prefix(error, "the block at byte %" PRIu64 " is damaged", reader->next_block);
        return status;
    }
    reader->cursor.context = header->context;
    reader->next_word = BYTES_ITEMS(&reader->words, uint32_t);
    reader->end_word = reader->next_word + BYTES_COUNT(&reader->words, uint32_t);
    return REEL_OK;
}

__attribute__((noinline)) static reel_status read_block(reel_reader *reader, reel_error *error) {
    uint64_t offset = reader->next_block;
    block_header header;
    reel_status status = block_read_header(&reader->source, offset, &header, error);
    if (status != REEL_OK) {
        return status;
    }
    if (header.calls != reader->cursor.calls || header.frames != reader->cursor.frames) {
        return reel_error_set(error, REEL_ERROR_FORMAT, "the block at byte %" PRIu64 " is out of order",
                              offset);
    }
    if (header.kind == BLOCK_END) {
        if (block_next_offset(offset, &header) != block_source_size(&reader->source)) {
            return reel_error_set(error, REEL_ERROR_FORMAT,
                                  "other data follows the trace's end at byte %" PRIu64,
                                  offset + sizeof header);
        }
        return reel_error_set(error, REEL_END, "the trace ends");
    }
    if (header.kind == 0 || (header.kind > BLOCK_PICTURE && header.kind < BLOCK_FIRST_OPTIONAL)) {
        return reel_error_set(error, REEL_ERROR_UNSUPPORTED,
                              "the block at byte %" PRIu64 " is of unknown kind %u; update glreel", offset,
                              header.kind);
    }
    status = header.kind == BLOCK_RECORDS ? load_records(reader, &header, error)
                                          : block_verify(&reader->source, offset, &header, error);
    if (status == REEL_OK) {
        reader->next_block = block_next_offset(offset, &header);
    }
    return status;
}

/* The trace's own list of signatures names a record that this version does not know. */
__attribute__((cold)) static reel_status refuse_opcode(reel_reader *reader, uint32_t opcode,
                                                       reel_error *error) {
    block_header header;
    bytes signatures = {0};
    if (block_read_header(&reader->source, sizeof(file_header), &header, NULL) == REEL_OK) {
        block_read_body(&reader->source, sizeof(file_header), &header, &signatures, NULL);
    }
    const char *name = "a record";
    for (const char *line = bytes_text(&signatures); *line;) {
        char *rest;
        if (strtoul(line, &rest, 10) == opcode && *rest == ' ') {
            name = rest + 1;
            break;
        }
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    reel_error_set(error, REEL_ERROR_UNSUPPORTED,
                   "this version does not know %.*s (opcode %u); update glreel", (int)strcspn(name, "(\n"),
                   name, opcode);
    bytes_free(&signatures);
    return REEL_ERROR_UNSUPPORTED;
}

static reel_status report_lost_tail(const reel_value *reason, reel_error *error) {
    bool has_text = reason->type == REEL_TYPE_STRING;
    return reel_error_set(error, REEL_ERROR_INCOMPLETE, "the recording lost its end: %.*s",
                          has_text ? (int)reason->size : 0, has_text ? (const char *)reason->data : "");
}

/* What a decoded event needs that a call does not. */
static reel_status accept_event(reel_reader *reader, reel_error *error) {
    reel_record *record = &reader->record;
    reel_status status = privacy_concerns(record) ? privacy_scrub(record, &reader->scrubbed, error) : REEL_OK;
    bool is_lost = status == REEL_OK && record->function->opcode == REEL_OP_incomplete;
    return is_lost ? report_lost_tail(&record->args[0], error) : status;
}

/* Decodes the next known record into `reader->record`. */
static inline reel_status read_record(reel_reader *reader, reel_error *error) {
    reel_record *record = &reader->record;
    for (;;) {
        if (reader->next_word == reader->end_word) {
            reel_status status = read_block(reader, error);
            if (status != REEL_OK) {
                return status;
            }
            continue;
        }
        size_t available = (size_t)(reader->end_word - reader->next_word);
        record_header header;
        if (!codec_read_header(reader->next_word, available, &header) ||
            header.body_words > available - header.header_words) {
            return reel_error_set(error, REEL_ERROR_FORMAT, "a record runs past the end of its block");
        }
        /* A block outgrows the caches, and a driver's work between two records hides the pattern of reads. */
        __builtin_prefetch(reader->next_word + (available > PREFETCH_WORDS ? PREFETCH_WORDS : 0));
        const uint32_t *body = reader->next_word + header.header_words;
        reader->next_word = body + header.body_words;
        const reel_function *function = record->function = codec_function(header.opcode);
        if (function && (header.opcode != REEL_OP_input || reader->shows_input)) {
            reel_status status = codec_decode(record, body, header.body_words, &reader->store, error);
            bool is_event = function->flags & REEL_FLAG_EVENT;
            return status == REEL_OK && is_event ? accept_event(reader, error) : status;
        }
        if (header.opcode < API_OPTIONAL_OPCODE) {
            return refuse_opcode(reader, header.opcode, error);
        }
    }
}

reel_status reel_reader_next(reel_reader *reader, const reel_record **record, reel_error *error) {
    reel_error *ending = &reader->ending;
    if (ending->status == REEL_OK || reel_reader_is_waiting(reader)) {
        if (reader->payloads.size > PAYLOAD_CACHE_SIZE) {
            payload_cache_clear(&reader->payloads);
        }
        ending->status = read_record(reader, ending);
        if (ending->status == REEL_OK) {
            record_cursor_place(&reader->cursor, &reader->record);
            *record = &reader->record;
            return REEL_OK;
        }
        /* What came before a malformed record is good, so to the caller it is damage like any other. */
        if (ending->status == REEL_ERROR_FORMAT) {
            ending->status = REEL_ERROR_INCOMPLETE;
        }
        reel_error_prefix(ending, "%s: frame %" PRIu64 ", call %" PRIu64, reader->path, reader->cursor.frames,
                          reader->cursor.calls);
    }
    *record = NULL;
    if (error) {
        *error = *ending;
    }
    return ending->status;
}

void reel_reader_show_input(reel_reader *reader, bool is_shown) {
    reader->shows_input = is_shown;
}

bool reel_reader_is_waiting(const reel_reader *reader) {
    return reader->ending.status == REEL_ERROR_INCOMPLETE && reader->source.hit_end &&
           reader->next_word == reader->end_word;
}
