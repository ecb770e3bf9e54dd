/* A quick look at the later records of a trace, without their images and arrays. */
#ifndef PLAY_SKIM_H
#define PLAY_SKIM_H

#include <glreel/play.h>

/* reel_reader_seek_call or reel_reader_seek_frame. */
typedef reel_status skim_seeker(reel_reader *reader, uint64_t place, reel_error *error);

/* As reel_play of `desc.path`, but from where `seek` leads: at the place, or somewhat before it. */
static inline reel_status skim_from(skim_seeker *seek, uint64_t place, reel_play_desc desc,
                                    reel_error *error) {
    reel_status status =
        reel_reader_open(&(reel_reader_desc){desc.path, .skip_payloads = true}, &desc.reader, error);
    status = status == REEL_OK ? seek(desc.reader, place, error) : status;
    status = status == REEL_OK ? reel_play(&desc, error) : status;
    reel_reader_destroy(desc.reader);
    return status;
}

#endif
