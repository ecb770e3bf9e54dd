/*
 * The vertices of a detailed frame's draws, before and after the vertex shader. Each step is a line of JSON,
 * with a part for each draw that its call made. Its tables are contents of the document, so a mesh that is
 * drawn again is stored once. page/geometry.d.ts has the layout.
 */
#ifndef REPORT_GEOMETRY_H
#define REPORT_GEOMETRY_H

#include "report/document.h"
#include "webgl/session.h"

typedef struct geometry {
    report_document *document;
    size_t room;         /* The bytes that it may still add to the document. */
    size_t spent;        /* A draw's size is known only afterwards, so this may pass the room that it had. */
    size_t least_room;   /* That each step has, whatever the earlier ones took. */
    uint64_t draws_left; /* In the frame. */
    uint64_t primitives; /* Of the whole frame. */
    json_writer lines;
    bool is_in_step;
    bool is_unreadable;  /* The back end cannot read buffers. */
    size_t step_room;    /* What this step may still take. */
    size_t varying_room; /* The same for its outputs other than the position. */
    uint64_t parts;      /* Of this step. */
} geometry;

/* For a frame of so many draws and primitives. The caller frees the text of its lines. */
geometry geometry_start(report_document *document, size_t room, uint64_t draws, uint64_t primitives);

void geometry_begin_step(geometry *self, bool is_draw);

/* Call it directly after a draw has gone to the back end. It does nothing outside a step. */
void geometry_add_part(geometry *self, webgl_context *context, const webgl_draw *draw);

void geometry_end_step(geometry *self);

#endif
