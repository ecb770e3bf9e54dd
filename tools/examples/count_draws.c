/* Serves a folder with a sink of its own, which prints the draws of a page's first frames as it plays. */
#include <glreel/proxy.h>

#include <inttypes.h>
#include <stdio.h>

typedef struct counter {
    uint64_t draws;
    bool is_done;
} counter;

static reel_status count(void *user, const reel_record *record, reel_error *error) {
    (void)error;
    counter *state = user;
    state->draws += (record->function->flags & REEL_FLAG_DRAW) != 0;
    if (record->function->opcode == REEL_OP_endFrame) {
        printf("frame %" PRIu64 ": %" PRIu64 " draws\n", record->frame, state->draws);
        state->draws = 0;
    }
    return REEL_OK;
}

static reel_status finish(void *user, const char *lost, reel_error *error) {
    (void)error;
    if (lost) {
        printf("the rest was lost: %s\n", lost);
    }
    ((counter *)user)->is_done = true;
    return REEL_OK;
}

static reel_status open_sink(void *user, reel_sink *sink, reel_error *error) {
    (void)error;
    *sink = (reel_sink){.user = user, .record = count, .close = finish};
    return REEL_OK;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: count_draws FOLDER\n", stderr);
        return 2;
    }
    counter state = {0};
    reel_proxy_desc desc = {.target = argv[1], .frames = 3, .user = &state, .open_sink = open_sink};
    reel_error error;
    reel_proxy *proxy = NULL;
    reel_status status = reel_proxy_create(&desc, &proxy, &error);
    if (status == REEL_OK) {
        puts(reel_proxy_address(proxy));
        fflush(stdout);
    }
    while (status == REEL_OK && !state.is_done) {
        status = reel_proxy_service(proxy, &error);
    }
    reel_proxy_destroy(proxy);
    if (status != REEL_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
