/*
 * One frame in detail: its calls, and for each draw, clear and blit (a step) its pictures and the state.
 *
 *     detail_begin;  for each record: detail_before, run it, detail_after;  detail_end;  detail_free
 *
 * While a record runs, each of its draws goes to geometry_add_part.
 */
#ifndef REPORT_DETAIL_H
#define REPORT_DETAIL_H

#include "report/album.h"
#include "report/geometry.h"
#include "report/overview.h"
#include "report/shader_part.h"

/* The bytes of a report that its detailed frames share. What one leaves, the later ones may take. */
typedef struct detail_room {
    size_t frames; /* Still to come. */
    size_t textures;
    size_t geometry;
} detail_room;

detail_room detail_room_for(size_t frames);

typedef struct frame_detail {
    uint64_t frame;
    const shader_part *shaders;
    camera camera;
    album textures;
    geometry geometry;
    detail_room *room; /* It is up to date again when the frame has ended. */
    size_t array_room; /* For long arrays of uniforms. */
    uint64_t stride;   /* Every so many steps have a picture. */

    json_writer calls;
    uint64_t call_count;
    bytes call_text;
    bytes steps;
    bytes shots;       /* The steps' targets, each with its pictures. */
    bytes states;      /* A line of JSON for each step. */
    bool is_step_open; /* The last step has no picture yet, and its target is still bound. */
} frame_detail;

void detail_begin(frame_detail *self, uint64_t frame, const frame_outline *outline,
                  const shader_part *shaders, reel_replayer *replayer, report_document *document,
                  detail_room *room);

void detail_before(frame_detail *self, const reel_record *record);

/* Replaces the session's effect. */
void detail_after(frame_detail *self, const reel_record *record);

/* Adds the blocks "frame-N", "states-N" and "geometry-N". */
reel_status detail_end(frame_detail *self, reel_error *error);

/* Harmless for a zeroed one. */
void detail_free(frame_detail *self);

#endif
