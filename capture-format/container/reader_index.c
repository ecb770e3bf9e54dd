/* Seeking and counting: through the blocks at the end of a finished trace, or by walking one without. */
#include "container/reader.h"

#include "container/summary.h"

#include <stdlib.h>
#include <string.h>

/* Reads the summary, or the index after it. False when the trace has no sound one. */
static bool read_ending_block(reel_reader *reader, block_kind kind, bytes *body) {
    block_source *source = &reader->source;
    block_header header;
    uint64_t size = block_source_size(source);
    if (size < sizeof header || block_read_header(source, size - sizeof header, &header, NULL) != REEL_OK ||
        header.kind != BLOCK_END) {
        return false;
    }
    uint64_t offset = header.summary_offset;
    bool found = block_read_header(source, offset, &header, NULL) == REEL_OK;
    if (found && kind == BLOCK_INDEX) {
        offset = block_next_offset(offset, &header);
        found = block_read_header(source, offset, &header, NULL) == REEL_OK;
    }
    return found && header.kind == kind && block_read_body(source, offset, &header, body, NULL) == REEL_OK;
}

static void rebuild_index(reel_reader *reader) {
    reader->index.size = 0;
    block_header header;
    for (uint64_t offset = sizeof(file_header);
         block_read_header(&reader->source, offset, &header, NULL) == REEL_OK;
         offset = block_next_offset(offset, &header)) {
        if (header.kind == BLOCK_RECORDS) {
            index_entry entry = {offset, header.calls, header.frames};
            bytes_append(&reader->index, &entry, sizeof entry);
        }
    }
}

/* Moves to the last block that begins strictly before the place: an earlier one may hold its first events. */
static reel_status seek(reel_reader *reader, uint64_t call, uint64_t frame, reel_error *error) {
    if (reader->index.size == 0 && !read_ending_block(reader, BLOCK_INDEX, &reader->index)) {
        rebuild_index(reader);
    }
    if (reader->index.failed) {
        return error_out_of_memory(error);
    }
    const index_entry *entries = BYTES_ITEMS(&reader->index, index_entry);
    index_entry best = {.offset = sizeof(file_header)};
    for (size_t i = 0; i < BYTES_COUNT(&reader->index, index_entry); i++) {
        if (entries[i].calls >= call || entries[i].frames >= frame) {
            break;
        }
        best = entries[i];
    }
    reader_move_to(reader, &best);
    return REEL_OK;
}

reel_status reel_reader_seek_call(reel_reader *reader, uint64_t call, reel_error *error) {
    return seek(reader, call, UINT64_MAX, error);
}

reel_status reel_reader_seek_frame(reel_reader *reader, uint64_t frame, reel_error *error) {
    return seek(reader, UINT64_MAX, frame, error);
}

static bool checksums_hold(block_source *source) {
    block_header header;
    for (uint64_t offset = sizeof(file_header);; offset = block_next_offset(offset, &header)) {
        if (block_read_header(source, offset, &header, NULL) != REEL_OK ||
            block_verify(source, offset, &header, NULL) != REEL_OK) {
            return false;
        }
        if (header.kind == BLOCK_END) {
            return block_next_offset(offset, &header) == block_source_size(source);
        }
    }
}

/* Counts with a reader of its own, so that the caller's stays where it is. */
static reel_status count_records(const char *path, uint32_t format_version, bytes *json, reel_error *error) {
    summary_builder *summary = calloc(1, sizeof *summary);
    if (!summary) {
        return error_out_of_memory(error);
    }
    reel_reader *reader;
    reel_error ending;
    reel_status status = reel_reader_open(&(reel_reader_desc){path, .skip_payloads = true}, &reader, &ending);
    if (status == REEL_OK) {
        reel_reader_show_input(reader, true);
    }
    const reel_record *record;
    while (status == REEL_OK && (status = reel_reader_next(reader, &record, &ending)) == REEL_OK) {
        summary_add(summary, record, record->context);
    }
    if (status == REEL_ERROR_INCOMPLETE) {
        /* The message begins with the path, which a summary has no use for. */
        size_t path_length = strnlen(ending.message, strlen(path) + strlen(": "));
        summary_set_lost(summary, ending.message + path_length, strlen(ending.message) - path_length);
    }
    if (status == REEL_ERROR_INCOMPLETE || status == REEL_END) {
        status = summary_to_json(summary, format_version, json) ? REEL_OK : error_out_of_memory(error);
    } else if (error) {
        *error = ending;
    }
    reel_reader_destroy(reader);
    summary_free(summary);
    free(summary);
    return status;
}

reel_status reel_reader_summary(reel_reader *reader, bool verify, reel_summary *summary, reel_error *error) {
    bool was_at_end = reader->source.hit_end;
    bool is_stored = (!verify || checksums_hold(&reader->source)) &&
                     read_ending_block(reader, BLOCK_SUMMARY, &reader->summary_json) &&
                     summary_scrub(&reader->summary_json) &&
                     summary_parse(&reader->summary_json, summary, &reader->lost);
    reader->source.hit_end = was_at_end;
    if (!is_stored) {
        reel_status status =
            count_records(reader->path, reader->source.format_version, &reader->summary_json, error);
        if (status != REEL_OK) {
            return status;
        }
        if (!summary_parse(&reader->summary_json, summary, &reader->lost)) {
            return error_out_of_memory(error);
        }
    }
    bytes_text(&reader->summary_json);
    summary->file_size = block_source_size(&reader->source);
    return REEL_OK;
}

const char *reel_reader_summary_json(const reel_reader *reader) {
    return reader->summary_json.size ? reader->summary_json.data : "{}";
}
