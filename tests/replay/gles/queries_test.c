/* A page's timer queries on a real driver. */
#include "support/player.h"

#include "play/replayer.h"

static reel_replayer *replayer;

/* With no recorded result, the back end's own answer is the only one to be had. */
static uint64_t result_of(uint32_t id) {
    webgl_session *session = replayer->session;
    uint64_t result;
    cr_assert(session->backend->read_query(session->context, webgl_find(session, id, REEL_KIND_QUERY), false,
                                           &result));
    return result;
}

static void run(const reel_record *record) {
    reel_error error;
    cr_assert_eq(reel_replayer_execute(replayer, record, NULL, &error), REEL_OK, "%s", error.message);
}

Test(queries, a_timer_lies_between_the_timestamps_around_it) {
    enum {
        BEFORE = 2,
        TIMER,
        AFTER
    };
    cr_assert_eq(reel_replayer_create(&(reel_replayer_desc){0}, &replayer, NULL), REEL_OK);
    run(RECORD(createContext, OBJECT(1), INT(256), INT(256), JSON("{}")));
    run(RECORD_GIVING(BOOL(true), getExtension, STRING("EXT_disjoint_timer_query")));
    for (uint32_t id = BEFORE; id <= AFTER; id++) {
        run(RECORD_GIVING(OBJECT(id), createQueryEXT));
    }
    run(RECORD(queryCounterEXT, OBJECT(BEFORE), INT(GL_TIMESTAMP_EXT)));
    run(RECORD(finish));
    run(RECORD(beginQueryEXT, INT(GL_TIME_ELAPSED_EXT), OBJECT(TIMER)));
    run(RECORD(clear, INT(GL_COLOR_BUFFER_BIT)));
    run(RECORD(finish));
    run(RECORD(endQueryEXT, INT(GL_TIME_ELAPSED_EXT)));
    run(RECORD(finish));
    run(RECORD(queryCounterEXT, OBJECT(AFTER), INT(GL_TIMESTAMP_EXT)));
    run(RECORD(finish));
    cr_assert_gt(result_of(TIMER), 0);
    cr_assert_leq(result_of(TIMER), result_of(AFTER) - result_of(BEFORE));
    reel_replayer_destroy(replayer);
}
