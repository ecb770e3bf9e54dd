/* Packs blocks of data, and writes them after the page. */
#include "report/document.h"

#include "base/file.h"
#include "spector/base64.h"

#include <inttypes.h>
#include <xxhash.h>
#include <zlib.h>

enum {
    COMPRESSION_LEVEL = 4, /* Higher ones take twice as long on pictures, for a few percent. */
    HOPELESS_RATIO = 64,   /* Data so many times larger than its room is not packed to see if it fits. */
};

extern const char glreel_report_page[];
extern const size_t glreel_report_page_size;

void document_add(report_document *document, const char *kind, uint64_t number, const bytes *data) {
    bytes deflated = {0};
    uLongf size = compressBound(data->size);
    if (data->failed || !bytes_reserve(&deflated, size) ||
        compress2((Bytef *)deflated.data, &size, (const Bytef *)data->data, data->size, COMPRESSION_LEVEL) !=
            Z_OK) {
        document->blocks.failed = true;
    } else {
        bytes_printf(&document->blocks, "<script type=\"text/plain\" id=\"%s-%" PRIu64 "\">", kind, number);
        base64_encode(&document->blocks, deflated.data, size);
        bytes_puts(&document->blocks, "</script>\n");
    }
    bytes_free(&deflated);
}

void document_add_json(report_document *document, const char *kind, uint64_t number, json_writer *json) {
    document_add(document, kind, number, &json->text);
    bytes_free(&json->text);
    *json = (json_writer){0};
}

uint32_t document_share(report_document *document, const bytes *data, size_t *room) {
    uint64_t hash = XXH3_64bits(data->data, data->size);
    uintptr_t number = (uintptr_t)map_get(&document->contents, hash);
    if (!number) {
        number = document->contents.count + 1;
        size_t least = data->size / HOPELESS_RATIO + 1;
        document->blocks.failed |= !bytes_append(&document->wants, &least, sizeof least) ||
                                   !map_put(&document->contents, hash, (void *)number);
    }
    document->blocks.failed |= data->failed;
    if (document->blocks.failed) {
        return 0;
    }
    size_t *wanted = &BYTES_ITEMS(&document->wants, size_t)[number - 1];
    if (*wanted == 0 || (room && *wanted > *room)) {
        return (uint32_t)number;
    }
    size_t start = document->blocks.size;
    document_add(document, "content", number, data);
    size_t size = document->blocks.size - start;
    *wanted = room && size > *room ? size : 0;
    if (*wanted) {
        document->blocks.size = start;
    } else if (room) {
        *room -= size;
    }
    return (uint32_t)number;
}

uint32_t document_share_rows(report_document *document, const bytes *rows, size_t stride, size_t *room) {
    size_t count = rows->size / stride;
    bytes planes = {.failed = rows->failed};
    uint8_t *out = bytes_extend(&planes, count * stride);
    const uint8_t *in = (const uint8_t *)rows->data;
    for (size_t row = 0; out && row < count; row++, in += stride) {
        for (size_t plane = 0; plane < stride; plane++) {
            out[plane * count + row] = in[plane] - (row ? (in - stride)[plane] : 0);
        }
    }
    uint32_t number = document_share(document, &planes, room);
    bytes_free(&planes);
    return number;
}

reel_status document_save(const report_document *document, const char *path, uint64_t *size,
                          reel_error *error) {
    if (document->blocks.failed) {
        return error_out_of_memory(error);
    }
    output_file file;
    reel_status status = output_file_open(&file, path, error);
    if (status != REEL_OK) {
        return status;
    }
    fwrite(glreel_report_page, 1, glreel_report_page_size, file.stream);
    fwrite(document->blocks.data, 1, document->blocks.size, file.stream);
    if (size) {
        *size = glreel_report_page_size + document->blocks.size;
    }
    return output_file_commit(&file, error);
}

void document_free(report_document *document) {
    bytes_free(&document->blocks);
    map_free(&document->contents);
    bytes_free(&document->wants);
}
