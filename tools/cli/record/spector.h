/* `record --spector`: exports the last whole frame once the recording has ended. */
#ifndef RECORD_SPECTOR_H
#define RECORD_SPECTOR_H

#include "cli.h"
#include "record/traces.h"

/* Finds out before anyone plays whether the capture can be written. If not, says why and gives false. */
bool record_spector_check(const cli_args *args);

/* Gives the exit status of `record`. */
int record_spector_finish(const cli_args *args, const trace_set *traces, int recording_status);

#endif
