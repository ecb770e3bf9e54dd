/* Tests a recorded answer against the others that the implementation says are right too. */
#include "recorded/follower.h"

#include "base/json_reader.h"
#include "webgl/context/settings.h"

#include <math.h>

double number_of(const reel_value *value) {
    if (value->type == REEL_TYPE_INTEGER) {
        return (double)value->integer;
    }
    return value->type == REEL_TYPE_NUMBER ? value->number : NAN;
}

static bool is_form_of_mask(double recorded, uint32_t mask) {
    bool is_right = recorded == (int32_t)mask || recorded == fmin(mask, INT32_MAX);
    for (int bits = 8; bits <= 32; bits++) {
        is_right |= recorded == (mask & (UINT32_MAX >> (32 - bits)));
    }
    return is_right;
}

/* No word is in the own list twice. */
static bool is_reordering(const reel_value *recorded, const reel_value *own) {
    if (recorded->type != own->type || recorded->size != own->size) {
        return false;
    }
    const uint32_t *own_words = own->data;
    const uint32_t *recorded_words = recorded->data;
    size_t count = own->size / sizeof *own_words;
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        while (place < count && recorded_words[place] != own_words[i]) {
            place++;
        }
        if (place == count) {
            return false;
        }
    }
    return true;
}

static bool is_allowed(webgl_freedom freedom, const reel_value *recorded, const reel_value *own) {
    double number = number_of(recorded);
    switch (freedom) {
    case FREEDOM_MORE_BITS:
        return number >= fmin(number_of(own), 16) && number <= 32 && number == floor(number);
    case FREEDOM_MASK:
        return is_form_of_mask(number, (uint32_t)own->integer);
    case FREEDOM_REFERENCE:
        return number == number_of(own) || number == clamp_stencil_ref((int32_t)own->integer);
    case FREEDOM_ORDER:
        return is_reordering(recorded, own);
    case FREEDOM_ONE:
        return number == 1;
    case FREEDOM_WAITED:
        return number == GL_CONDITION_SATISFIED;
    case FREEDOM_ZERO:
        return number == 0;
    default:
        return freedom == FREEDOM_ANY;
    }
}

void follow_freedom(webgl_session *session, const reel_record *record) {
    reel_value *answer = &session->effect.result;
    if (session->freedom == FREEDOM_LIMIT) {
        /* The profile is the recording's own, so it may be wrong too. A user's cap may be any number. */
        bool is_capped = json_member(recorded_context_info(session->context), "uncapped");
        double least = is_capped ? 0 : webgl_find_limit((uint32_t)record->args[0].integer)->least;
        *answer =
            number_of(&record->result) >= least ? record->result : value_number(fmax(answer->number, least));
    } else if (is_allowed(session->freedom, &record->result, answer)) {
        *answer = record->result;
    }
}
