#ifndef SERVER_LISTENER_H
#define SERVER_LISTENER_H

#include "http/url.h"
#include "server/guard.h"

/*
 * Opens a listening socket that does not block, and gives the address at which browsers find it. Tells the
 * guard its port and addresses, and off loopback gives it a token.
 */
reel_status listener_open(const reel_proxy_desc *desc, guard *rules, int *listener, url *address,
                          reel_error *error);

#endif
