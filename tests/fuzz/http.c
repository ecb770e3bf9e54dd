/* The input is tried as a request, as a response and as a page. */
#include "target.h"

#include "forward/rewrite.h"

#include <string.h>

static const injection shim = {.authority = "localhost:1", .nonce = "N"};
static const url target = {.host = "localhost", .port = 2};

/* A line break that slipped through a rewrite would end the head early, or leave it malformed. */
static void require_one_head(bytes *rewritten, size_t most_fields) {
    size_t lines = 0;
    for (size_t i = 0; i < rewritten->size; i++) {
        lines += rewritten->data[i] == '\n';
    }
    must_hold(http_head_size(rewritten) == rewritten->size && lines <= most_fields + 2,
              "the head stays one head");
    rewritten->size = 0;
}

static void try_heads(const uint8_t *data, size_t size) {
    const size_t added_fields = 3;
    http_exchange exchange = {.common_fields = ""};
    http_head response = {0};
    rewrite route = {&exchange, &target, &shim};
    bytes out = {0};

    bytes_append(&exchange.input, data, size);
    if (http_take_response(&response, &exchange.input)) {
        rewrite_response(&out, &route, &response, size % 2);
        require_one_head(&out, response.field_count + added_fields);
    }
    exchange.input.size = 0;
    bytes_append(&exchange.input, data, size);
    if (http_take_request(&exchange.request, &exchange.input)) {
        rewrite_request(&out, &route);
        require_one_head(&out, exchange.request.field_count + added_fields);
        must_hold(!url_decode_path(&out, exchange.request.target) || strlen(bytes_text(&out)) == out.size,
                  "a path has no zero byte");
    }
    http_exchange_free(&exchange);
    bytes_free(&response.text);
    bytes_free(&out);
}

static void try_page(const char *html, size_t size) {
    static const char tag[] = "<script src=\"" SHIM_SCRIPT_PATH;
    bytes out = {0};
    inject_html(&out, html, size, &shim);
    bool is_wide = size >= 2 && (memcmp(html, "\xFE\xFF", 2) == 0 || memcmp(html, "\xFF\xFE", 2) == 0);
    must_hold(is_wide || memmem(out.data, out.size, tag, strlen(tag)), "every page gets the shim");
    must_hold(!inject_has_whole_head(html, size / 2) || inject_has_whole_head(html, size) || is_wide,
              "a head that is whole stays so");
    bytes_free(&out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_heads(data, size);
    try_page((const char *)data, size);
    return 0;
}
