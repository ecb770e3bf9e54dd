/*
 * The inside of a reel_analysis. A run of it goes through the records of a trace, and holds one frame at a
 * time:
 *
 *     analysis_attach;  analysis_execute for each record;  analysis_finish
 */
#ifndef ANALYSIS_ANALYSIS_H
#define ANALYSIS_ANALYSIS_H

#include "analysis/bindings/bindings.h"
#include "analysis/findings/stalls.h"
#include "analysis/findings/unread.h"
#include "analysis/measured_frame.h"
#include "analysis/times/times.h"
#include "base/arena.h"
#include "base/picture.h"

typedef enum analysis_level {
    ANALYSIS_SKIP,    /* The frame is only replayed. */
    ANALYSIS_COUNT,   /* Its calls are counted too, which costs next to nothing. */
    ANALYSIS_MEASURE, /* Its draws are measured too, with extra passes that leave the pixels alone. */
} analysis_level;

struct reel_analysis {
    webgl_backend layer; /* Over the replayer's back end, to see each draw. */
    reel_replayer *replayer;
    reel_analysis_summary summary;
    bindings_analysis *bindings;
    map programs; /* By id. */
    bytes timeline;
    bytes measurements;
    arena memory;
    arena draw_memory; /* Of the measurements. */
    bool is_counted;   /* A run has finished, so that a later one adds only what it measures. */
    bool is_damaged;   /* The trace ended before its end. */
    bool was_to_measure;
    bool has_webgl2;

    /* These follow the first run, through every frame. */
    finding_log log;
    unread_finder unread;
    stall_finder stalls;
    frame_times times;

    const reel_record *record; /* That is running. */
    analysis_level level;
    bool has_open_frame;
    reel_analysis_frame frame;
    measured_frame measured;
    reel_analysis_counts setup; /* Since the last draw call that reached the back end. */
};

/* A replayer on desktop GL, which can count the most, or else on OpenGL ES. */
reel_status analysis_create_replayer(const reel_replayer_desc *desc, reel_replayer **replayer,
                                     reel_error *error);

/* NULL when out of memory. */
reel_analysis *analysis_create(void);

/* Puts a layer over the back end of a replayer, which must be destroyed before the analysis. */
void analysis_attach(reel_analysis *self, reel_replayer *replayer);

/*
 * Runs a record in place of reel_replayer_execute; its effect is in replayer->session->effect. All records of
 * a frame come with one level. `ended` is NULL unless the record ends a frame that is not skipped; the frame
 * is valid until the analysis is next used.
 */
reel_status analysis_execute(reel_analysis *self, const reel_record *record, analysis_level level,
                             const reel_analysis_frame **ended, reel_error *error);

/*
 * Ends a run. Calls after the last frame's end are in the summary, and `unended` has them as a frame if any
 * is a draw; else it is NULL.
 */
reel_status analysis_finish(reel_analysis *self, const reel_analysis_frame **unended, reel_error *error);

/* A target's layers in the colours of analysis_heat_colors. Only for one that has layers. */
reel_status analysis_heat_map(const reel_analysis_target *target, picture *heat_map, reel_error *error);

/* RGB, by layers. */
extern const uint8_t analysis_heat_colors[REEL_ANALYSIS_HEAT_LEVELS][3];

typedef struct analysis_name {
    const char *key;   /* In JSON, like "passed_depth". */
    const char *title; /* For people, like "Passed depth". */
    const char *unit;  /* A plural, like "fragments". */
} analysis_name;

extern const analysis_name analysis_figure_names[REEL_FIGURE_COUNT];
extern const analysis_name analysis_finding_names[REEL_FINDING_KIND_COUNT];

/* One object, with the draws, targets and findings of a measured frame. Unavailable figures are null. */
void analysis_write_frame(json_writer *json, const char *key, const reel_analysis_frame *frame);

/* An array. */
void analysis_write_findings(json_writer *json, const char *key, const reel_analysis_finding *findings,
                             size_t count);

/* Members of the object that is open. */
void analysis_write_summary(json_writer *json, const reel_analysis_summary *summary);

#endif
