/* Undoes a Content-Encoding, piece by piece and in bounded memory. */
#ifndef HTTP_DECODER_H
#define HTTP_DECODER_H

#include "http/exchange.h"

typedef struct http_decoder http_decoder;

/* Gets the decoded bytes. False stops the decoding. */
typedef bool (*http_output)(void *user, const void *data, size_t size);

/* For gzip, deflate, br and zstd. NULL for another coding, or out of memory. Keeps `coding`. */
http_decoder *http_decoder_create(const char *coding);
void http_decoder_destroy(http_decoder *decoder);

/* False when the data is damaged or `output` gave false. */
bool http_decoder_feed(http_decoder *decoder, const void *data, size_t size, http_output output, void *user);

/* Whether a body was good to its end. If its data was at fault, that becomes `problem`. Takes NULL too. */
bool http_decoder_check_end(const http_decoder *decoder, bool was_fed_whole, http_exchange *exchange);

#endif
