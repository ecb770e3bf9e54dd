/* A page's long arrays and pictures: one run of bytes, with each distinct one once, packed into blocks. */
#ifndef REPRODUCE_PAGE_DATA_H
#define REPRODUCE_PAGE_DATA_H

#include "base/arena.h"
#include "report/document.h"

/* A zeroed one is empty. Running out of memory is remembered in `document.blocks`. */
typedef struct page_data {
    report_document document; /* Has the blocks "data-0" and so on. */
    uint64_t size;
    uint64_t block_count;
    bytes unpacked; /* The start of the next block. */
    map stored;     /* By hash. */
    arena memory;
} page_data;

/* Gives the offset of the bytes, which suits any typed array. */
uint64_t page_data_add(page_data *self, const void *data, size_t size);

/* Packs the last block. */
void page_data_finish(page_data *self);

void page_data_free(page_data *self);

#endif
