/* Serves the files below one folder, and nothing outside it. */
#ifndef FOLDER_FOLDER_H
#define FOLDER_FOLDER_H

#include "http/exchange.h"
#include "inject/inject.h"

/*
 * `target` is a folder, or an HTML file in one. Gives the folder's real path, which the caller frees, and
 * appends the path of the first page: the file, or a folder's only page if it has no index.
 */
reel_status folder_resolve(const char *target, char **root, bytes *first_page, reel_error *error);

void folder_serve(http_exchange *exchange, const char *root, const injection *shim);

#endif
