/*
 * Reads, counts and seeks in a trace. A mutated file would stop at its first checksum, so an input that does
 * not begin like a trace is a list of blocks, each a `block_plan` and a body, which are compressed and sealed
 * here.
 */
#include "records.h"

#include "container/block.h"
#include "container/packing.h"

#include <glreel/trace.h>

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PLAN_UNPACKED = 1 << 0,   /* The body is plain records, to be wrapped in one run. */
    PLAN_COMPRESSED = 1 << 1, /* The body is a zstd frame already, of `raw_size` bytes. */
    PLAN_OPTIONAL = 1 << 2,
    MAX_RECORDS = 20000, /* A few bytes may unpack to millions, which only slows the search. */
};

typedef struct block_plan {
    uint8_t kind;
    uint8_t flags;
    uint8_t calls;
    uint8_t frames;
    uint16_t size;
    uint16_t raw_size;
} block_plan;

static void append_block(bytes *file, const block_plan *plan, const uint8_t *body, uint64_t summary_offset) {
    bytes raw = {0};
    if (plan->flags & PLAN_UNPACKED) {
        const uint32_t counts[] = {1, 0};
        bytes_append(&raw, counts, sizeof counts);
        bytes_append(&raw, &(packing_run){.length = plan->size / 4}, sizeof(packing_run));
    }
    bytes_append(&raw, body, plan->size);
    block_header header = {
        .kind = plan->kind % 8 + (plan->flags & PLAN_OPTIONAL ? BLOCK_FIRST_OPTIONAL : 0),
        .raw_size = plan->flags & PLAN_COMPRESSED ? plan->raw_size : (uint32_t)raw.size,
        .calls = plan->calls,
        .frames = plan->frames,
        .summary_offset = summary_offset,
    };
    bytes stored = {0};
    if (plan->flags & PLAN_COMPRESSED) {
        bytes_append(&stored, raw.data, raw.size);
    } else if (bytes_reserve(&stored, ZSTD_compressBound(raw.size))) {
        stored.size = ZSTD_compress(stored.data, stored.capacity, raw.data, raw.size, 1);
    }
    block_seal(&header, bytes_text(&stored), stored.size);
    bytes_append(file, &header, sizeof header);
    bytes_append(file, stored.data, stored.size);
    bytes_free(&raw);
    bytes_free(&stored);
}

static void build_file(bytes *file, const uint8_t *data, size_t size) {
    file_header header = file_header_current();
    if (size >= sizeof header.skippable_magic && memcmp(data, &header, sizeof header.skippable_magic) == 0) {
        bytes_append(file, data, size);
        return;
    }
    bytes_append(file, &header, sizeof header);
    uint64_t summary_offset = 0;
    block_plan plan;
    for (size_t at = 0; size - at >= sizeof plan; at += plan.size) {
        memcpy(&plan, data + at, sizeof plan);
        at += sizeof plan;
        plan.size = size - at < plan.size ? (uint16_t)(size - at) : plan.size;
        summary_offset = plan.kind == BLOCK_SUMMARY ? file->size : summary_offset;
        append_block(file, &plan, data + at, summary_offset);
    }
}

/* Gives REEL_OK when it gave up. */
static reel_status read_on(reel_reader *reader, volatile uint64_t *digest) {
    reel_error error = {0};
    const reel_record *record = NULL;
    reel_status status = REEL_OK;
    for (int i = 0; i < MAX_RECORDS && (status = reel_reader_next(reader, &record, &error)) == REEL_OK; i++) {
        *digest = digest_record(*digest, record);
    }
    must_hold(status == REEL_OK || (error.status == status && error.message[0]), "an ending has a message");
    return status;
}

static void explore(const char *path, uint8_t choice) {
    reel_reader *reader = NULL;
    if (reel_reader_open(&(reel_reader_desc){path, .skip_payloads = choice % 4 == 1}, &reader, NULL) !=
        REEL_OK) {
        return;
    }
    volatile uint64_t digest = 0;
    reel_summary summary;
    if (read_on(reader, &digest) != REEL_OK &&
        reel_reader_summary(reader, choice & 4, &summary, NULL) == REEL_OK) {
        digest = strlen(reel_reader_summary_json(reader)) + (summary.lost ? strlen(summary.lost) : 0);
    }
    if (reel_reader_seek_frame(reader, choice / 8, NULL) == REEL_OK) {
        read_on(reader, &digest);
    }
    if (reel_reader_seek_call(reader, choice, NULL) == REEL_OK) {
        read_on(reader, &digest);
    }
    reel_reader_destroy(reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bytes contents = {0};
    build_file(&contents, data, size);
    int file = memfd_create("trace", 0);
    must_hold(write(file, contents.data, contents.size) == (ssize_t)contents.size, "the file is written");
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    explore(path, (uint8_t)(size ^ size >> 8));
    close(file);
    bytes_free(&contents);
    return 0;
}
