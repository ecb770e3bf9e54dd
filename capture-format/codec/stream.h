/* Decodes the stream that the shim sends, which may arrive in pieces of any size. */
#ifndef CODEC_STREAM_H
#define CODEC_STREAM_H

#include "base/bytes.h"
#include "codec/codec.h"

/* A zeroed one is at the start of a stream. */
typedef struct record_stream {
    bytes pending;
    uint64_t offset;      /* Of the first pending byte, for messages. */
    record_cursor cursor; /* Counts the calls and frames that were delivered. */

    /* Where the record that is being delivered lies in the stream. */
    uint64_t record_start;
    uint64_t record_end;

    /* Optional. Gets the optional records that the codec does not know, with the sink's `user`. */
    reel_status (*unknown)(void *user, const record_header *header, const uint32_t *body, reel_error *error);
} record_stream;

/*
 * Hands every record that `data` completes to the sink. A record past the limits is refused by its header,
 * before its body is held. After a failure the stream is of no further use.
 */
reel_status record_stream_feed(record_stream *stream, const void *data, size_t size, const reel_sink *sink,
                               reel_error *error);

static inline bool record_stream_is_between_records(const record_stream *stream) {
    return stream->pending.size == 0;
}

void record_stream_free(record_stream *stream);

#endif
