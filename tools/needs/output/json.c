/* The results as JSON. docs/needs.md lists the keys. */
#include "needs/offer.h"

#include <glreel/needs.h>

static void write_titles(json_writer *json, const reel_needs *needs) {
    json_begin_array(json, "titles");
    for (size_t i = 0; i < needs->title_count; i++) {
        const reel_needs_title *title = &needs->titles[i];
        json_begin_object(json, NULL);
        json_string(json, "name", title->name);
        json_string(json, "path", title->path);
        json_integer(json, "draws", (int64_t)title->draws);
        json_bool(json, "fits", title->fits);
        json_string(json, "incomplete", title->lack);
        json_end_object(json);
    }
    json_end_array(json);
}

/* The names alone, or each with its value. */
static void write_summary(json_writer *json, reel_need_list used, reel_need_kind kind) {
    bool has_values = kind == REEL_NEED_LIMIT || kind == REEL_NEED_ARB_SIZE;
    (has_values ? json_begin_object : json_begin_array)(json, reel_need_kind_name(kind));
    for (size_t i = 0; i < used.count; i++) {
        const reel_need *need = &used.items[i];
        if (need->kind == kind && has_values) {
            json_integer(json, need->name, need->value);
        } else if (need->kind == kind) {
            json_string(json, NULL, need->name);
        }
    }
    (has_values ? json_end_object : json_end_array)(json);
}

static void write_use(json_writer *json, const reel_need_use *use) {
    json_begin_object(json, NULL);
    json_string(json, "name", use->title->name);
    if (use->value) {
        json_integer(json, "value", use->value);
    }
    json_integer(json, "draws", (int64_t)use->draws);
    json_integer(json, "frame", (int64_t)use->frame);
    json_integer(json, "call", (int64_t)use->call);
    json_end_object(json);
}

static void write_rows(json_writer *json, const char *key, reel_need_list list, uint64_t all_draws) {
    json_begin_array(json, key);
    for (size_t i = 0; i < list.count; i++) {
        const reel_need *need = &list.items[i];
        json_begin_object(json, NULL);
        json_string(json, "kind", reel_need_kind_name(need->kind));
        json_string(json, "name", need->name);
        if (need->value) {
            json_integer(json, "value", need->value);
        }
        json_integer(json, "draws", (int64_t)need->draws);
        json_number(json, "share", all_draws ? (double)need->draws / (double)all_draws : 0);
        json_begin_array(json, "titles");
        for (size_t use = 0; use < need->use_count; use++) {
            write_use(json, &need->uses[use]);
        }
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_step(json_writer *json, const reel_needs_step *step) {
    json_begin_object(json, NULL);
    json_begin_array(json, "features");
    for (size_t i = 0; i < step->feature_count; i++) {
        json_string(json, NULL, step->features[i]);
    }
    json_end_array(json);
    json_begin_array(json, "titles");
    for (size_t i = 0; i < step->title_count; i++) {
        json_string(json, NULL, step->titles[i]->name);
    }
    json_end_array(json);
    json_end_object(json);
}

reel_status reel_needs_write_json(const reel_needs *needs, FILE *stream, reel_error *error) {
    json_writer json = {.stream = stream, .indented_depth = 2};
    json_begin_object(&json, NULL);
    write_titles(&json, needs);
    json_integer(&json, "draws", (int64_t)needs->draws);
    for (reel_need_kind kind = 0; kind < REEL_NEED_KIND_COUNT; kind++) {
        write_summary(&json, needs->used, kind);
    }
    write_rows(&json, "rows", needs->used, needs->draws);
    profile_write_json(&json, "least_profile", needs->least);
    write_rows(&json, "exceeded", needs->exceeded, needs->draws);
    json_begin_array(&json, "next");
    for (size_t i = 0; i < needs->step_count; i++) {
        write_step(&json, &needs->steps[i]);
    }
    json_end_array(&json);
    json_end_object(&json);
    return json_finish(&json) || ferror(stream) ? REEL_OK : error_out_of_memory(error);
}
