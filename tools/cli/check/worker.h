#ifndef CHECK_WORKER_H
#define CHECK_WORKER_H

#include "check/result.h"
#include "check/settings.h"

/* Checks one trace in this process. `result` starts as zeros, and is kept up to date in case of a crash. */
void check_work(const check_settings *settings, const check_trace *trace, check_result *result);

#endif
