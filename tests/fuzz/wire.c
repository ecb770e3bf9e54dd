/*
 * The input is a page's stream. It must decode alike whole and in pieces, and what decodes must come back the
 * same from a trace file. It is also tried as one of the page's text messages.
 */
#include "records.h"

#include "container/privacy.h"
#include "server/page_load.h"

#include <glreel/trace.h>

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct outcome {
    uint64_t digest;
    uint64_t count;
    bool whole;
    bool said_incomplete; /* A reader stops at that event. */
    reel_writer *writer;
} outcome;

/* A file holds only the origin and path of an address. */
static uint64_t digest_as_stored(uint64_t digest, reel_record record) {
    bytes storage = {0};
    must_hold(!privacy_concerns(&record) || privacy_scrub(&record, &storage, NULL) == REEL_OK,
              "an address can be cut down");
    digest = digest_record(digest, &record);
    bytes_free(&storage);
    return digest;
}

static reel_status take_record(void *user, const reel_record *record, reel_error *error) {
    outcome *seen = user;
    seen->said_incomplete |= record->function->opcode == REEL_OP_incomplete;
    seen->digest =
        seen->writer ? digest_as_stored(seen->digest, *record) : digest_record(seen->digest, record);
    seen->count++;
    must_hold(!seen->writer || reel_writer_add(seen->writer, record, error) == REEL_OK,
              "what decodes, encodes");
    return REEL_OK;
}

static reel_status take_ending(void *user, const char *lost, reel_error *error) {
    (void)error;
    must_hold(!lost || *lost, "a lost stream has a reason");
    ((outcome *)user)->whole = !lost;
    return REEL_OK;
}

static reel_status open_sink(void *user, reel_sink *sink, reel_error *error) {
    (void)error;
    *sink = (reel_sink){.user = user, .record = take_record, .close = take_ending};
    return REEL_OK;
}

static outcome receive(const uint8_t *data, size_t size, size_t piece_size, bool binary,
                       reel_writer *writer) {
    static const char end[] = "{\"type\":\"end\"}";
    outcome seen = {.writer = writer};
    reel_proxy_desc desc = {.user = &seen, .open_sink = open_sink};
    page_load page = {.desc = &desc};
    for (size_t at = 0; at < size; at += piece_size) {
        size_t part = size - at < piece_size ? size - at : piece_size;
        page_load_receive(&page, &(message_piece){data + at, part, 0, binary, binary || at + part == size});
    }
    page_load_receive(&page, &(message_piece){end, strlen(end), .last = true});
    must_hold(page.ended, "an end message ends the page load");
    return seen;
}

static void compare_with_file(const uint8_t *data, size_t size) {
    int file = memfd_create("trace", 0);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    reel_writer *writer = NULL;
    must_hold(reel_writer_open(&(reel_writer_desc){path, .overwrite = true}, &writer, NULL) == REEL_OK,
              "opens");
    outcome written = receive(data, size, size, true, writer);
    must_hold(reel_writer_finish(writer, NULL, NULL) == REEL_OK, "the trace is finished");
    reel_writer_destroy(writer);

    reel_reader *reader = NULL;
    const reel_record *record = NULL;
    uint64_t digest = 0;
    reel_status status = reel_reader_open(&(reel_reader_desc){path}, &reader, NULL);
    if (status == REEL_OK) {
        reel_reader_show_input(reader, true);
    }
    while (status == REEL_OK && (status = reel_reader_next(reader, &record, NULL)) == REEL_OK) {
        digest = digest_record(digest, record);
    }
    must_hold(written.said_incomplete ? status == REEL_ERROR_INCOMPLETE
                                      : status == REEL_END && digest == written.digest,
              "the file holds the records that were written");
    reel_reader_destroy(reader);
    close(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0 || size > PAGE_MAX_BINARY_MESSAGE) {
        return 0;
    }
    size_t piece_size = 1 + size / 16 + data[size - 1] % 13;
    outcome whole = receive(data, size, size, true, NULL);
    outcome pieces = receive(data, size, piece_size, true, NULL);
    must_hold(whole.digest == pieces.digest && whole.count == pieces.count && whole.whole == pieces.whole,
              "the pieces' sizes do not matter");
    must_hold(receive(data, size, piece_size, false, NULL).count == 0, "text gives no records");
    /* A writer costs far more than decoding, so only some inputs get one. */
    if (whole.count > 0 && whole.digest % 7 == 0) {
        compare_with_file(data, size);
    }
    return 0;
}
