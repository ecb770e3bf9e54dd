/* The first line and the header fields of an HTTP/1 request or response. */
#ifndef HTTP_HEAD_H
#define HTTP_HEAD_H

#include "base/bytes.h"

enum {
    HTTP_MAX_HEAD_SIZE = 64 << 10,
    HTTP_MAX_FIELDS = 200,
};

typedef struct http_field {
    const char *name;
    const char *value;
} http_field;

typedef struct http_head {
    const char *method; /* These two are for a request. The target is as it was sent, still encoded. */
    const char *target;
    int status; /* These two are for a response. */
    const char *reason;
    const char *version;
    http_field fields[HTTP_MAX_FIELDS];
    size_t field_count;
    bytes text; /* Holds the strings. */
} http_head;

/* The size of the head that `input` begins with, blank line included; 0 while it is not all there. */
size_t http_head_size(const bytes *input);

/* These move the head out of `input`. They give false for a malformed one. */
bool http_take_request(http_head *head, bytes *input);
bool http_take_response(http_head *head, bytes *input);

/* The value of the first field of that name, or NULL. */
const char *http_field_value(const http_head *head, const char *name);

/* Whether a comma-separated value, which may be NULL, has the item. Parameters after ";" are ignored. */
bool http_list_has(const char *list, const char *item);

/* The place of that item in the list, or NULL. */
const char *http_list_find(const char *list, const char *item);

bool http_is_websocket_request(const http_head *request);

/* Drops the first `size` bytes. */
void http_consume(bytes *input, size_t size);

#endif
