/*
 * A report's HTML: the embedded page, then blocks of data that its script unpacks when it needs them. A block
 * is deflated and in base64, so no text of a trace is ever parsed as markup.
 */
#ifndef REPORT_DOCUMENT_H
#define REPORT_DOCUMENT_H

#include "base/json_writer.h"
#include "base/map.h"

/* A zeroed one is empty. Running out of memory is remembered, and reported by document_save. */
typedef struct report_document {
    bytes blocks;
    map contents; /* Their numbers, by hash. */
    bytes wants;  /* A size_t for each content: the room that it needs, or 0 once it is a block. */
} report_document;

/* Adds the block "KIND-NUMBER". */
void document_add(report_document *document, const char *kind, uint64_t number, const bytes *data);

/* The same for a writer without a stream, whose text it frees. */
void document_add_json(report_document *document, const char *kind, uint64_t number, json_writer *json);

/*
 * Gives the number N, from 1, of the block "content-N", which is added only once for equal data. With `room`,
 * it is added only if it fits, and `room` shrinks. The number is right all the same, and a later call may add
 * it.
 */
uint32_t document_share(report_document *document, const bytes *data, size_t *room);

/*
 * The same for a table of numbers, whose rows have `stride` bytes. So that it packs well, it is stored as a
 * plane for each byte of a row, with each byte less the one before it.
 */
uint32_t document_share_rows(report_document *document, const bytes *rows, size_t stride, size_t *room);

/* Writes the file whole or not at all. `size` is optional. */
reel_status document_save(const report_document *document, const char *path, uint64_t *size,
                          reel_error *error);

void document_free(report_document *document);

#endif
