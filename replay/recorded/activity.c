/* Keeps what a recording has claimed of one link, and seeks proofs against it by running the shaders. */
#include "recorded/activity.h"

#include "glsl/influence.h"

#include <stdlib.h>

enum {
    MAX_PROOF_STEPS = 50 * 1000 * 1000 /* For one link. About a tenth of a second. */
};

/* An executable's `notes`. */
typedef struct known_link {
    known_listing listings[2]; /* Attributes, then uniforms. */
    int64_t proof_steps;       /* Spent on proving that variables are active. */
    known_variable variables[];
} known_link;

static known_link *start_notes(const webgl_executable *executable) {
    size_t total = executable_variable_count(executable, false) + executable_variable_count(executable, true);
    known_link *link = calloc(1, sizeof *link + total * sizeof *link->variables);
    known_variable *next = link ? link->variables : NULL;
    for (int of_uniforms = 0; link && of_uniforms < 2; of_uniforms++) {
        link->listings[of_uniforms] =
            (known_listing){next, 0, executable_variable_count(executable, of_uniforms)};
        for (uint32_t i = 0; i < link->listings[of_uniforms].most_count; i++) {
            uint32_t size = executable_variable(executable, of_uniforms, i).size;
            /* std140 makes every member of a block active. */
            bool is_in_block = of_uniforms && i < executable->glsl->uniform_count &&
                               executable->glsl->uniforms[i].block >= 0;
            *next++ = (known_variable){
                .needed = is_in_block ? size : 0, .tried_from = size, .denied_from = size, .location = -1};
        }
    }
    return link;
}

bool variable_list_open(variable_list *list, const webgl_call *call, webgl_executable *executable,
                        bool of_uniforms) {
    known_link *link = executable->notes ? executable->notes : start_notes(executable);
    executable->notes = link;
    *list = (variable_list){call, executable, of_uniforms, executable_variable_count(executable, of_uniforms),
                            link ? &link->listings[of_uniforms] : NULL};
    return require_memory(call->context, link != NULL);
}

static glsl_input_part elements_from(const variable_list *list, uint32_t variable, uint32_t element) {
    const glsl_program *glsl = list->executable->glsl;
    if (!list->of_uniforms) {
        return (glsl_input_part){{glsl->attributes[variable].variable}, 0, UINT32_MAX};
    }
    const glsl_uniform *uniform = &glsl->uniforms[variable];
    uint32_t each = list->executable->uniforms[variable].components;
    return (glsl_input_part){{uniform->variables[REEL_VERTEX], uniform->variables[REEL_FRAGMENT]},
                             uniform->offset + element * each,
                             (uniform->size - element) * each};
}

/* Whether an element from this one on must be active. A proof is kept. */
static bool must_be_active(const variable_list *list, uint32_t variable, uint32_t element) {
    webgl_executable *executable = list->executable;
    known_variable *known = &list->known->variables[variable];
    bool is_built_in =
        variable >= (list->of_uniforms ? executable->glsl->uniform_count : executable->glsl->attribute_count);
    if (element < known->needed || element >= known->tried_from || is_built_in ||
        !variable_at(list, variable).is_reached || !follower_of(list->call->context)->proves_activity) {
        return element < known->needed;
    }
    const glsl_shader *shaders[] = {executable->stages[REEL_VERTEX]->glsl,
                                    executable->stages[REEL_FRAGMENT]->glsl};
    glsl_input_part part = elements_from(list, variable, element);
    known_link *link = executable->notes;
    int64_t steps_left = MAX_PROOF_STEPS - link->proof_steps;
    if (glsl_is_shown_to_matter(shaders, &part, &steps_left)) {
        known->needed = element + 1;
    } else {
        known->tried_from = element;
    }
    link->proof_steps = MAX_PROOF_STEPS - steps_left;
    return element < known->needed;
}

static bool refuse(const variable_list *list, const char *reason) {
    list->call->effect->reason = reason;
    return false;
}

static bool is_known_active(const variable_list *list, uint32_t variable) {
    const known_variable *known = &list->known->variables[variable];
    return known->needed > 0 || known->is_listed;
}

static bool is_only_likely_active(const variable_list *list, uint32_t variable) {
    return !is_known_active(list, variable) && variable_at(list, variable).is_reached &&
           list->known->variables[variable].tried_from > 0;
}

uint32_t variable_list_likely_count(const variable_list *list) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        count += is_known_active(list, i) || is_only_likely_active(list, i);
    }
    return count;
}

/* Whether the count leaves room for all that must be active. Proofs are sought only when in doubt. */
static bool has_room(const variable_list *list) {
    uint32_t count = variable_list_likely_count(list);
    for (uint32_t i = 0; i < list->count && count > list->known->most_count; i++) {
        count -= is_only_likely_active(list, i) && !must_be_active(list, i, 0);
    }
    return count <= list->known->most_count ||
           refuse(list, "more variables affect the output, or were called active");
}

bool claim_count(const variable_list *list, uint32_t least, uint32_t most) {
    known_listing before = *list->known;
    if (least > before.most_count || most < before.least_count) {
        return refuse(list,
                      "the program's declarations and earlier answers give another number of variables");
    }
    list->known->least_count = least > before.least_count ? least : before.least_count;
    list->known->most_count = most < before.most_count ? most : before.most_count;
    if (most < before.most_count && !has_room(list)) {
        *list->known = before;
        return false;
    }
    return true;
}

/* Keeps what is now known of an active variable, if the count has room for it. */
static bool learn(const variable_list *list, uint32_t variable, known_variable now) {
    known_variable *known = &list->known->variables[variable];
    known_variable before = *known;
    bool is_news = !is_known_active(list, variable);
    *known = now;
    if (is_news && !has_room(list)) {
        *known = before;
        return false;
    }
    return true;
}

bool claim_location(const variable_list *list, uint32_t variable, uint32_t element, bool has_location) {
    known_variable *known = &list->known->variables[variable];
    if (!has_location) {
        if (must_be_active(list, variable, element)) {
            return refuse(list, "the variable affects the output, or had a location before");
        }
        known->denied_from = element < known->denied_from ? element : known->denied_from;
        return true;
    }
    if (element >= known->denied_from || (known->listed_size && element >= known->listed_size)) {
        return refuse(list, "an earlier answer called it inactive");
    }
    known_variable now = *known;
    now.needed = element < now.needed ? now.needed : element + 1;
    return learn(list, variable, now);
}

bool claim_index(const variable_list *list, uint32_t variable, uint32_t index) {
    const known_variable *known = list->known->variables;
    for (uint32_t i = 0; i < list->count; i++) {
        if (known[i].is_listed && (known[i].index == index) != (i == variable)) {
            return refuse(list, "the variable or the index is in the list already");
        }
    }
    known_variable now = known[variable];
    now.is_listed = true;
    now.index = index;
    return index < list->count && claim_count(list, index + 1, UINT32_MAX) && learn(list, variable, now);
}

bool claim_unlisted(const variable_list *list, uint32_t variable) {
    return list->known->variables[variable].is_listed ? refuse(list, "the variable is in the list already")
                                                      : claim_location(list, variable, 0, false);
}

bool claim_size(const variable_list *list, uint32_t variable, uint32_t size) {
    known_variable *known = &list->known->variables[variable];
    bool is_other_size = known->listed_size && known->listed_size != size;
    if (size == 0 || is_other_size || size > variable_at(list, variable).size ||
        must_be_active(list, variable, size)) {
        return refuse(list, "the variable has another size");
    }
    known->listed_size = size;
    return true;
}

bool claim_listed(const variable_list *list, uint32_t variable, uint32_t index, uint32_t size) {
    uint32_t *listed_size = &list->known->variables[variable].listed_size;
    uint32_t before = *listed_size;
    bool holds = claim_size(list, variable, size) && claim_index(list, variable, index);
    *listed_size = holds ? size : before;
    return holds;
}
