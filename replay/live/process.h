/* The process that answers one thread of a page, and the one that watches over it. */
#ifndef LIVE_PROCESS_H
#define LIVE_PROCESS_H

#include "live/session.h"

/*
 * Answers on the socket from a child process, until the stream ends or the child fails, crashes or hangs.
 * The last reply says which. It forks. The descriptor's callbacks are not used.
 */
void live_supervise(const live_session_desc *desc, int socket);

#endif
