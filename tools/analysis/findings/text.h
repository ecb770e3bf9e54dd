/* The findings, for a terminal. */
#ifndef ANALYSIS_FINDINGS_TEXT_H
#define ANALYSIS_FINDINGS_TEXT_H

#include "analysis/analysis.h"

/* The kinds that come from measuring, and those that come from the calls. */
void findings_write_measured(bytes *out, const reel_analysis_summary *summary);
void findings_write_counted(bytes *out, const reel_analysis_summary *summary);

#endif
