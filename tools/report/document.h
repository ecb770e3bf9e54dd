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
    map pictures; /* Their numbers, by hash. */
} report_document;

/* Adds the block "KIND-NUMBER". */
void document_add(report_document *document, const char *kind, uint64_t number, const bytes *data);

/* The same for a writer without a stream, whose text it frees. */
void document_add_json(report_document *document, const char *kind, uint64_t number, json_writer *json);

/* Writes the file whole or not at all. `size` is optional. */
reel_status document_save(const report_document *document, const char *path, uint64_t *size,
                          reel_error *error);

void document_free(report_document *document);

#endif
