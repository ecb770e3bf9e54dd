/* Replays a trace through the public API, and prints the centre pixel of every frame. */
#include <glreel/replay.h>
#include <glreel/trace.h>

#include <inttypes.h>
#include <stdio.h>

static reel_status print_centre(reel_replayer *replayer, const reel_record *present, reel_error *error) {
    reel_canvas canvas;
    reel_status status = reel_replayer_read_canvas(replayer, present->context, &canvas, error);
    if (status == REEL_OK && canvas.pixels) {
        const uint8_t *pixel =
            canvas.pixels + ((size_t)(canvas.height / 2) * canvas.width + canvas.width / 2) * 4;
        printf("frame %" PRIu64 ": %d %d %d %d\n", present->frame, pixel[0], pixel[1], pixel[2], pixel[3]);
    }
    return status;
}

static reel_status replay(reel_reader *reader, reel_replayer *replayer, reel_error *error) {
    const reel_record *record;
    reel_status status;
    while ((status = reel_reader_next(reader, &record, error)) == REEL_OK) {
        const reel_effect *effect;
        status = reel_replayer_execute(replayer, record, &effect, error);
        if (status == REEL_OK && effect->error) {
            printf("call %" PRIu64 ", %s: %s\n", record->call, record->function->name, effect->reason);
        }
        if (status == REEL_OK && record->function->opcode == REEL_OP_present) {
            status = print_centre(replayer, record, error);
        }
        if (status != REEL_OK) {
            break;
        }
    }
    return status;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: replay_trace TRACE\n", stderr);
        return 2;
    }
    reel_error error;
    reel_reader *reader = NULL;
    reel_replayer *replayer = NULL;
    reel_status status = reel_reader_open(&(reel_reader_desc){.path = argv[1]}, &reader, &error);
    if (status == REEL_OK) {
        status = reel_replayer_create(&(reel_replayer_desc){0}, &replayer, &error);
    }
    if (status == REEL_OK) {
        status = replay(reader, replayer, &error);
    }
    reel_replayer_destroy(replayer);
    reel_reader_destroy(reader);
    if (status != REEL_END) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
