/* The inside of a reel_proxy, for the project's own tools. */
#ifndef SERVER_PROXY_H
#define SERVER_PROXY_H

#include "server/site.h"

/* It may be changed until the proxy is first serviced. */
site *proxy_site(reel_proxy *proxy);

/* Makes reel_proxy_service return. Any thread may call it. */
void proxy_wake(void *proxy);

/* After a stop, lets pages that connect from now on run. */
void proxy_resume(reel_proxy *proxy);

#endif
