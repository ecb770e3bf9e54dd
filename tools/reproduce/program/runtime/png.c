/* Writes PNG files without a library, and so without compression. */
#include "support.h"

#include <stdio.h>

enum {
    MAX_BLOCK_SIZE = 65535,
    BLOCK_HEADER_SIZE = 5,
    ADLER_MODULUS = 65521,
};

typedef struct png_file {
    FILE *stream;
    uint32_t crc_table[256];
    uint32_t crc;      /* Of the chunk so far. */
    uint32_t adler[2]; /* The two sums of zlib's checksum. */
} png_file;

static void make_crc_table(png_file *png) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++) {
            crc = crc & 1 ? 0xEDB88320 ^ (crc >> 1) : crc >> 1;
        }
        png->crc_table[byte] = crc;
    }
}

static void put(png_file *png, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        png->crc = png->crc_table[(png->crc ^ ((const uint8_t *)bytes)[i]) & 0xFF] ^ (png->crc >> 8);
    }
    fwrite(bytes, 1, size, png->stream);
}

static void put_number(png_file *png, uint32_t number) {
    put(png, (uint8_t[]){number >> 24, number >> 16, number >> 8, number}, 4);
}

static void begin_chunk(png_file *png, const char *type, size_t size) {
    put_number(png, (uint32_t)size);
    png->crc = UINT32_MAX;
    put(png, type, 4);
}

static void end_chunk(png_file *png) {
    put_number(png, ~png->crc);
}

/* Adds to the zlib stream, as stored blocks that each have a chunk. */
static void put_stored(png_file *png, const uint8_t *bytes, size_t size) {
    for (size_t at = 0; at < size; at += MAX_BLOCK_SIZE) {
        size_t length = size - at < MAX_BLOCK_SIZE ? size - at : MAX_BLOCK_SIZE;
        begin_chunk(png, "IDAT", BLOCK_HEADER_SIZE + length);
        put(png, (uint8_t[]){0, length, length >> 8, ~length, ~length >> 8}, BLOCK_HEADER_SIZE);
        put(png, bytes + at, length);
        end_chunk(png);
    }
    for (size_t i = 0; i < size; i++) {
        png->adler[0] = (png->adler[0] + bytes[i]) % ADLER_MODULUS;
        png->adler[1] = (png->adler[1] + png->adler[0]) % ADLER_MODULUS;
    }
}

static void put_rows(png_file *png, int width, int height, const uint8_t *pixels) {
    static const uint8_t zlib_header[] = {0x78, 0x01};
    static const uint8_t no_filter[] = {0};
    static const uint8_t empty_last_block[BLOCK_HEADER_SIZE] = {1, 0, 0, 0xFF, 0xFF};
    begin_chunk(png, "IDAT", sizeof zlib_header);
    put(png, zlib_header, sizeof zlib_header);
    end_chunk(png);

    size_t row_size = (size_t)width * 4;
    for (int y = height - 1; y >= 0; y--) {
        put_stored(png, no_filter, sizeof no_filter);
        put_stored(png, pixels + (size_t)y * row_size, row_size);
    }

    begin_chunk(png, "IDAT", sizeof empty_last_block + 4);
    put(png, empty_last_block, sizeof empty_last_block);
    put_number(png, png->adler[1] << 16 | png->adler[0]);
    end_chunk(png);
}

bool write_png(const char *path, int width, int height, const uint8_t *pixels) {
    static const uint8_t rgba8[] = {8, 6, 0, 0, 0};
    png_file png = {.stream = fopen(path, "wb"), .adler = {1, 0}};
    if (!png.stream) {
        return false;
    }
    make_crc_table(&png);
    put(&png, "\x89PNG\r\n\x1A\n", 8);

    begin_chunk(&png, "IHDR", 8 + sizeof rgba8);
    put_number(&png, (uint32_t)width);
    put_number(&png, (uint32_t)height);
    put(&png, rgba8, sizeof rgba8);
    end_chunk(&png);

    put_rows(&png, width, height, pixels);

    begin_chunk(&png, "IEND", 0);
    end_chunk(&png);
    bool is_written = !ferror(png.stream);
    return fclose(png.stream) == 0 && is_written;
}
