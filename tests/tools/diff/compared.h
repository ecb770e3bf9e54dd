/* Compares the frames of two traces, and holds the outcome against whole replays of both. */
#ifndef DIFF_TESTS_COMPARED_H
#define DIFF_TESTS_COMPARED_H

#include "tools/inspect/script.h"

#include <glreel/diff.h>

typedef struct compared {
    reel_frame_diff_result result; /* Without its set of frames. */
    uint64_t differing_frames;
    char text[8192];
} compared;

/* Asserts that the frames which it lists are those that differ when everything is drawn. */
compared compare_traces(const char *old_path, const char *new_path, const char *frames);

/* Writes one build of a page. The two get different ids. */
typedef void build_writer(script *trace, bool is_new);

compared compare_builds(build_writer *write, const char *frames);

#define EXPECT_LINE(outcome, line)                                                                           \
    cr_expect(strstr((outcome).text, line "\n"), "there is no \"%s\" in:\n%s", line, (outcome).text)
#define EXPECT_TEXT(outcome, part)                                                                           \
    cr_expect(strstr((outcome).text, part), "there is no \"%s\" in:\n%s", part, (outcome).text)

/* The lines of the text that name a change. */
size_t count_change_lines(const compared *outcome);

#endif
