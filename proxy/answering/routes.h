/* What a site does in addition when an answerer answers its pages. */
#ifndef ANSWERING_ROUTES_H
#define ANSWERING_ROUTES_H

#include "server/site.h"

/* Whether pages get the header that makes answers quick, unless they have turned out to need their cookies.
 */
bool answered_page_may_be_isolated(const site *served);

/* For each request that was let in. False when it has not responded. */
bool answered_page_route(const site *served, http_exchange *exchange);

#endif
