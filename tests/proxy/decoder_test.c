#include "http/decoder.h"

#include <criterion/criterion.h>
#include <zstd.h>

static bool collect(void *out, const void *data, size_t size) {
    return bytes_append(out, data, size);
}

/* Whether the body is good and whole. */
static bool decode(const char *coding, const char *body, size_t size, size_t step, bytes *out) {
    http_decoder *decoder = http_decoder_create(coding);
    bool good = true;
    for (size_t at = 0; good && at < size; at += step) {
        good = http_decoder_feed(decoder, body + at, step < size - at ? step : size - at, collect, out);
    }
    http_exchange exchange = {.request.target = "/"};
    good = http_decoder_check_end(decoder, good, &exchange);
    cr_expect_eq(good, exchange.problem.size == 0);
    http_exchange_free(&exchange);
    http_decoder_destroy(decoder);
    return good;
}

static void append_frame(bytes *body, const char *plain, size_t size) {
    size_t bound = ZSTD_compressBound(size);
    cr_assert(bytes_reserve(body, bound));
    body->size += ZSTD_compress(body->data + body->size, bound, plain, size, 1);
}

Test(decoder, takes_several_zstd_frames_and_skippable_ones_in_pieces_of_any_size) {
    static char plain[3 * HTTP_PIECE_SIZE + 1];
    for (size_t i = 0; i < sizeof plain; i++) {
        plain[i] = (char)(i * i % 251);
    }
    const size_t first = 2 * (size_t)HTTP_PIECE_SIZE;
    bytes body = {0};
    bytes_append(&body, (uint32_t[]){ZSTD_MAGIC_SKIPPABLE_START, 4, 0}, 12);
    append_frame(&body, plain, first);
    append_frame(&body, plain + first, sizeof plain - first);
    bytes_append(&body, (uint32_t[]){ZSTD_MAGIC_SKIPPABLE_START, 0}, 8);
    for (size_t step = 1; step < 3 * body.size; step *= 3) {
        bytes out = {0};
        cr_expect(decode("zstd", body.data, body.size, step, &out), "step %zu", step);
        cr_expect(out.size == sizeof plain && memcmp(out.data, plain, out.size) == 0, "step %zu", step);
        cr_expect_not(decode("zstd", body.data, body.size - 9, step, &out), "step %zu", step);
        bytes_free(&out);
    }
    bytes_free(&body);
}

Test(decoder, refuses_a_zstd_window_of_a_gibibyte) {
    static const char frame[] = "\x28\xB5\x2F\xFD\x00\xA0\x09\x00\x00x";
    bytes out = {0};
    cr_expect_not(decode("zstd", frame, sizeof frame - 1, 1, &out));
    bytes_free(&out);
}

Test(decoder, takes_an_empty_body_as_whole) {
    static const char *const codings[] = {"gzip", "br", "zstd"};
    for (size_t i = 0; i < COUNT_OF(codings); i++) {
        cr_expect(decode(codings[i], "", 0, 1, &(bytes){0}), "%s", codings[i]);
    }
}
