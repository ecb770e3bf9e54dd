/* Cuts the bytes that a page sends into records, wherever its messages end. */
#include "codec/stream.h"

#include <inttypes.h>
#include <string.h>

/* After one huge record, its room is given back. */
enum {
    KEPT_CAPACITY = 16 << 20
};

static reel_status check_header(const record_header *header, reel_error *error) {
    if (header->opcode < API_OPTIONAL_OPCODE && !codec_function(header->opcode)) {
        return reel_error_set(error, REEL_ERROR_FORMAT, "unknown opcode %u", header->opcode);
    }
    if (header->body_words > CODEC_MAX_RECORD / 4) {
        return reel_error_set(error, REEL_ERROR_LIMIT, "a record of %" PRIu64 " bytes; the limit is %d",
                              (uint64_t)header->body_words * 4, CODEC_MAX_RECORD);
    }
    return REEL_OK;
}

/* Delivers the whole records among the pending bytes, and counts their words in `used`. */
static reel_status deliver(record_stream *stream, const reel_sink *sink, size_t *used, reel_error *error) {
    const uint32_t *words = BYTES_ITEMS(&stream->pending, uint32_t);
    size_t count = BYTES_COUNT(&stream->pending, uint32_t);
    reel_record record = {0};
    record_header header;
    while (codec_read_header(words + *used, count - *used, &header)) {
        reel_status status = check_header(&header, error);
        size_t body = *used + header.header_words;
        if (status == REEL_OK && header.body_words > count - body) {
            break;
        }
        record.function = codec_function(header.opcode);
        if (status == REEL_OK && record.function) {
            status = codec_decode(&record, words + body, header.body_words, NULL, error);
        }
        if (status != REEL_OK) {
            reel_error_prefix(error, "byte %" PRIu64 " of the page's stream", stream->offset + *used * 4);
            return status;
        }
        stream->record_start = stream->offset + *used * 4;
        *used = body + header.body_words;
        stream->record_end = stream->offset + *used * 4;
        if (record.function) {
            record_cursor_place(&stream->cursor, &record);
            status = sink->record(sink->user, &record, error);
        } else if (stream->unknown) {
            status = stream->unknown(sink->user, &header, words + body, error);
        }
        if (status != REEL_OK) {
            return status;
        }
    }
    return REEL_OK;
}

reel_status record_stream_feed(record_stream *stream, const void *data, size_t size, const reel_sink *sink,
                               reel_error *error) {
    bytes *pending = &stream->pending;
    if (!bytes_append(pending, data, size)) {
        return error_out_of_memory(error);
    }
    size_t used_words = 0;
    reel_status status = deliver(stream, sink, &used_words, error);
    if (used_words == 0) {
        return status;
    }
    size_t used = used_words * 4;
    stream->offset += used;
    if (pending->capacity > KEPT_CAPACITY) {
        bytes rest = {0};
        bool copied = bytes_append(&rest, pending->data + used, pending->size - used);
        bytes_free(pending);
        *pending = rest;
        return copied ? status : error_out_of_memory(error);
    }
    pending->size -= used;
    memmove(pending->data, pending->data + used, pending->size);
    return status;
}

void record_stream_free(record_stream *stream) {
    bytes_free(&stream->pending);
}
