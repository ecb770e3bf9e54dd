/* The tables that are generated from state.api, which says what a row means. */
#ifndef API_SETTINGS_H
#define API_SETTINGS_H

#include "api/api.h"
#include "api_settings.h" /* In api_settings every member is made of words, truth values too. */

enum {
    API_MOST_WORDS = 4, /* Of one setting. */
    API_CONSTANT = -1,  /* In place of the index of an argument. */
};

typedef enum api_state_type {
    API_AS_BOOL,
    API_AS_INT,
    API_AS_COUNT,
    API_AS_ENUM,
    API_AS_MASK,
    API_AS_REFERENCE,
    API_AS_FLOAT,
    API_AS_UNIT,
} api_state_type;

typedef enum api_state_user {
    API_FOR_DRAW = 1 << 0,
    API_FOR_CLEAR = 1 << 1,
    API_FOR_CLEAR_COLOR = 1 << 2,
    API_FOR_CLEAR_DEPTH = 1 << 3,
    API_FOR_CLEAR_STENCIL = 1 << 4,
    API_FOR_PACK = 1 << 5,
    API_FOR_UNPACK = 1 << 6,
    API_FOR_MIPMAP = 1 << 7,
    API_FOR_PIPELINE = 1 << 8,
} api_state_user;

typedef struct api_choice {
    uint32_t value;
    uint32_t extension;
} api_choice;

/* A name that getParameter takes, which stands for some words of a setting. */
typedef struct api_state_parameter {
    uint32_t name;
    uint32_t extension;
    api_setting setting;
    uint32_t first_word;
    uint32_t count;
    api_state_type type;
    reel_group group;
    const api_choice *choices; /* NULL when any value will do. */
    uint32_t choice_count;
    const char *refusal; /* Why a value that is not among them fails. */
} api_state_parameter;

typedef struct api_setting_row {
    uint32_t offset; /* In api_settings. */
    uint32_t count;
    const api_state_parameter *words[API_MOST_WORDS];
    uint32_t users;
    uint32_t switched_users; /* These use it only while one of `switches` is on. */
    uint32_t switches;       /* A bit for each api_setting. */
} api_setting_row;

/* How one function sets one setting. */
typedef struct api_setter {
    uint32_t opcode;   /* 0 ends a list. */
    uint32_t selector; /* 0 when the first argument selects nothing. */
    api_setting setting;
    int8_t arguments[API_MOST_WORDS];
    int32_t constant;
} api_setter;

extern const api_settings api_initial_settings;
extern const api_state_parameter api_state_parameters[STATE_PARAMETER_COUNT];
extern const api_setting_row api_setting_rows[SETTING_COUNT];
extern const api_setter api_first_setters[SETTING_COUNT];
extern const api_setter *const api_setters[API_OPCODE_LIMIT]; /* NULL for a function that sets none. */

static inline const void *api_setting_words(const api_settings *settings, api_setting setting) {
    return (const char *)settings + api_setting_rows[setting].offset;
}

static inline size_t api_setting_size(api_setting setting) {
    return api_setting_rows[setting].count * sizeof(uint32_t);
}

static inline bool api_switch_is_on(const api_settings *settings, api_setting setting) {
    return *(const uint32_t *)api_setting_words(settings, setting);
}

/* Whether one of these api_state_user bits uses the setting, as the switches stand. */
static inline bool api_setting_is_used(const api_settings *settings, api_setting setting, uint32_t users) {
    const api_setting_row *row = &api_setting_rows[setting];
    for (uint32_t rest = row->switched_users & users ? row->switches : 0; rest; rest &= rest - 1) {
        if (api_switch_is_on(settings, __builtin_ctz(rest))) {
            return true;
        }
    }
    return row->users & users;
}

static inline bool api_setter_is_selected(const api_setter *setter, const reel_value *args) {
    bool is_face = setter->selector == GL_FRONT || setter->selector == GL_BACK;
    uint32_t first = (uint32_t)args[0].integer;
    return !setter->selector || first == setter->selector || (is_face && first == GL_FRONT_AND_BACK);
}

/* What a call gives for one word of the setting. */
static inline double api_setter_value(const api_setter *setter, const reel_value *args, uint32_t word) {
    if (setter->arguments[word] == API_CONSTANT) {
        return setter->constant;
    }
    const reel_value *value = &args[setter->arguments[word]];
    return value->type == REEL_TYPE_NUMBER ? value->number : (double)value->integer;
}

#endif
