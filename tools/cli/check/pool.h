/* Runs each trace in a process of its own, so that a driver that crashes or hangs costs one trace. */
#ifndef CHECK_POOL_H
#define CHECK_POOL_H

#include "check/list.h"

/*
 * Fills in every trace of the list, and passes each to `finished`, in the list's order. When no trace can be
 * checked at all, says why and gives false.
 */
bool check_pool_run(check_list *list, const check_settings *settings,
                    void (*finished)(const check_settings *settings, check_trace *trace));

#endif
