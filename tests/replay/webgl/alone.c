#include "replay/webgl/alone.h"

#include "null/backend.h"
#include "resolve/resolver.h"

webgl_session *alone_session;
webgl_backend alone_backend;
static webgl_profile chosen_profile;
static resolver idle;

void alone_start_with(const webgl_profile *profile) {
    chosen_profile = *profile;
    cr_assert_eq(resolver_open(&idle, &null_backend, &null_backend, &(reel_replayer_desc){0}, NULL), REEL_OK);
    alone_backend = idle.table;
    alone_session = webgl_session_create(&alone_backend);
    const char *info = profile->version == 2 ? "{\"version\":2}" : "{}"; /* Only a fuzzing seed needs it. */
    RUN(createContext, OBJECT(PLAYER_CONTEXT), INT(PLAYER_SIDE), INT(PLAYER_SIDE), JSON(info));
}

void alone_start(void) {
    webgl_profile profile = webgl_usual_profile();
    alone_start_with(&profile);
}

reel_status player_execute(const reel_record *record, const reel_effect **effect, reel_error *error) {
    const reel_value *args = record->args;
    if (record->function->opcode == REEL_OP_createContext) {
        webgl_context_desc desc = {(uint32_t)args[0].integer, args[1].integer, args[2].integer,
                                   .attributes = {.alpha = true, .depth = true, .stencil = true}};
        webgl_create_context(alone_session, &chosen_profile, &desc);
    } else {
        /* The player has no other place than the result for the id that it gives a new object. */
        bool creates = record->function->flags & REEL_FLAG_CREATE;
        webgl_execute(alone_session, record->function, args, creates ? (uint32_t)record->result.integer : 0);
    }
    if (effect) {
        *effect = &alone_session->effect;
    }
    return error_copy(error, &alone_session->failure);
}

void player_close(void) {
    webgl_session_destroy(alone_session);
    alone_session = NULL;
}
