/* The recording as a film, made of the pictures and digests that the trace has. It needs no driver. */
#ifndef REPORT_MOVIE_H
#define REPORT_MOVIE_H

#include "report/filmstrip.h"

/* Stills that are spread evenly: when they grow too many, every other one is dropped. */
typedef struct movie_track {
    bytes stills;
    uint64_t pixels;     /* Of them all. */
    uint64_t offered;    /* The frames that had a picture for it. */
    uint64_t last_frame; /* Of those. */
    uint32_t halvings;
} movie_track;

/* A zeroed one is empty. */
typedef struct movie {
    movie_track pictures;
    movie_track digests;
    bytes times; /* When each frame ended, in microseconds. They never fall. */
} movie;

/* Scales a picture down to a still, and drops the lowest bits of its colours, which do not pack. */
reel_status movie_make_still(picture *image, reel_error *error);

/* Takes every record of the trace, in order. */
void movie_add(movie *self, const reel_record *record);

/*
 * Moves each of the strip's spread frames to a still that is near it, and gives it that as its thumbnail, so
 * that it need not be replayed. The first and the last frame stay where they are.
 */
void movie_lend_stills(const movie *self, filmstrip *strip, report_document *document);

/* The member "movie" of an open object. The strip's thumbnails are stills too. */
void movie_write(const movie *self, const filmstrip *strip, report_document *document, json_writer *json);

void movie_free(movie *self);

#endif
