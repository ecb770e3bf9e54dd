#include "forward/rewrite.h"

#include <string.h>

#define CONNECTION_FIELDS "Connection,Keep-Alive,Proxy-Connection,Proxy-Authorization"

static bool is_named(const http_field *field, const char *names) {
    return http_list_has(names, field->name);
}

static url proxy_origin(const rewrite *route) {
    url origin = {0};
    url_parse_authority(route->shim->authority, &origin);
    return origin;
}

/* Appends a URL, moved to `to` if it is on `from`. Gives whether it was. */
static bool append_moved(bytes *out, const char *text, const url *from, const url *to) {
    url address = {.secure = from->secure};
    bool parsed =
        strncmp(text, "//", 2) == 0 ? url_parse_authority(text + 2, &address) : url_parse(text, &address);
    bool moves = parsed && url_same_origin(&address, from);
    if (moves) {
        url_append_origin(out, to);
    }
    bytes_puts(out, moves ? address.rest : text);
    return moves;
}

/* Appends a list like "a=1; b=2" without the items that begin with one of the prefixes. */
static void append_items_except(bytes *out, const char *list, const char *const *prefixes, bool first) {
    for (const char *at = list; *(at += strspn(at, "; ")); at += strcspn(at, ";")) {
        const char *const *prefix = prefixes;
        while (*prefix && strncasecmp(at, *prefix, strlen(*prefix)) != 0) {
            prefix++;
        }
        if (!*prefix) {
            bytes_printf(out, "%s%.*s", first ? "" : "; ", (int)strcspn(at, ";"), at);
            first = false;
        }
    }
}

/* Browsers keep Secure cookies over plain HTTP only for loopback, and need Secure for SameSite=None. */
static void append_set_cookie(bytes *out, const char *cookie, const url *proxy) {
    static const char *const on_loopback[] = {"Domain=", NULL};
    static const char *const elsewhere[] = {"Domain=", "Secure", "SameSite=None", "Partitioned", NULL};
    size_t pair = strcspn(cookie, ";");
    bytes_append(out, cookie, pair);
    bool loopback = http_list_has("localhost,127.0.0.1,::1", proxy->host);
    append_items_except(out, cookie + pair, loopback ? on_loopback : elsewhere, false);
}

static void append_location(bytes *out, const rewrite *route, const char *location, const url *proxy) {
    url elsewhere;
    if (!append_moved(out, location, route->target, proxy) && url_parse(location, &elsewhere) &&
        http_wants_document(route->exchange)) {
        bytes_printf(
            &route->exchange->problem,
            "the server redirects to %.300s, which glreel does not front; if the page is there, record "
            "that address",
            location);
    }
}

void rewrite_request(bytes *out, const rewrite *route) {
    const http_head *request = &route->exchange->request;
    bool websocket = http_is_websocket_request(request);
    bool document = http_wants_document(route->exchange);
    url proxy = proxy_origin(route);

    bytes_printf(out, "%s %s HTTP/1.1\r\nHost: ", request->method, request->target);
    url_append_authority(out, route->target);
    bytes_puts(out,
               websocket ? "\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" : "\r\nConnection: close\r\n");
    for (size_t i = 0; i < request->field_count; i++) {
        const http_field *field = &request->fields[i];
        /* A page that the browser cached earlier may lack the shim, or have another recording's nonce. */
        bool revalidates = document && is_named(field, "If-None-Match,If-Modified-Since");
        if (revalidates || is_named(field, "Host,Upgrade," CONNECTION_FIELDS)) {
            continue;
        }
        bytes_printf(out, "%s: ", field->name);
        if (is_named(field, "Origin,Referer")) {
            append_moved(out, field->value, &proxy, route->target);
        } else if (is_named(field, "Cookie")) {
            append_items_except(out, field->value, (const char *[]){"glreel-token-", NULL}, true);
        } else {
            bytes_puts(out, field->value);
        }
        bytes_puts(out, "\r\n");
    }
    bytes_puts(out, "\r\n");
}

static bool is_dropped(const http_field *field, const rewrite *route, bool new_body) {
    return is_named(field, "Strict-Transport-Security,Alt-Svc," CONNECTION_FIELDS) ||
           (new_body &&
            is_named(field, "Content-Length,Content-Encoding,Transfer-Encoding,Trailer,Cache-Control,"
                            "ETag,Last-Modified,Accept-Ranges,Content-Digest,Repr-Digest")) ||
           (*route->exchange->common_fields &&
            is_named(field, "Cross-Origin-Opener-Policy,Cross-Origin-Embedder-Policy"));
}

void rewrite_response(bytes *out, const rewrite *route, const http_head *response, bool new_body) {
    url proxy = proxy_origin(route);
    bytes_printf(out, "HTTP/1.1 %d %s\r\n", response->status, response->reason);
    for (size_t i = 0; i < response->field_count; i++) {
        const http_field *field = &response->fields[i];
        if (is_dropped(field, route, new_body)) {
            continue;
        }
        bytes_printf(out, "%s: ", field->name);
        if (is_named(field, "Location")) {
            append_location(out, route, field->value, &proxy);
        } else if (is_named(field, "Access-Control-Allow-Origin")) {
            append_moved(out, field->value, route->target, &proxy);
        } else if (is_named(field, "Set-Cookie")) {
            append_set_cookie(out, field->value, &proxy);
        } else if (is_named(field, "Content-Security-Policy,Content-Security-Policy-Report-Only")) {
            inject_policy(out, field->value, route->shim);
        } else {
            bytes_puts(out, field->value);
        }
        bytes_puts(out, "\r\n");
    }
    if (new_body) {
        bytes_puts(out, "Transfer-Encoding: chunked\r\nCache-Control: no-store\r\n");
    }
    if (response->status == 101) {
        bytes_puts(out, "Connection: Upgrade\r\n");
    } else if (response->status >= 200) {
        bytes_printf(out, "Connection: close\r\n%s", route->exchange->common_fields);
    }
    bytes_puts(out, "\r\n");
}
