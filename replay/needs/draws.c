/* What a draw needs for its vertices and settings, and the sum of all its parts. */
#include "needs/use.h"
#include "webgl/geometry/buffers.h"

#include <math.h>

/* A word of a setting that needs an extension while it has a value, or while it has any other. */
typedef struct setting_rule {
    api_setting setting;
    uint32_t word;
    uint32_t value;
    bool is_for_others;
    uint32_t extension;
} setting_rule;

typedef struct program_needs {
    needs_demand demand;
    int32_t point_statement;
} program_needs;

static uint32_t setting_word(const api_settings *settings, api_setting setting, uint32_t word) {
    return ((const uint32_t *)api_setting_words(settings, setting))[word];
}

static void list_rules_of(const api_state_parameter *parameter, bytes *rules) {
    setting_rule rule = {parameter->setting, parameter->first_word};
    if (parameter->extension < API_EXTENSION_COUNT) {
        rule.value = setting_word(&api_initial_settings, rule.setting, rule.word);
        rule.is_for_others = true;
        rule.extension = parameter->extension;
        bytes_append(rules, &rule, sizeof rule);
        return;
    }
    for (uint32_t i = 0; i < parameter->choice_count; i++) {
        rule.value = parameter->choices[i].value;
        rule.extension = parameter->choices[i].extension;
        if (rule.extension < API_EXTENSION_COUNT) {
            bytes_append(rules, &rule, sizeof rule);
        }
    }
}

static bool list_setting_rules(bytes *rules) {
    for (size_t i = 0; i < STATE_PARAMETER_COUNT; i++) {
        /* A hint asks for nothing. */
        if (api_state_parameters[i].setting != SETTING_DERIVATIVE_HINT) {
            list_rules_of(&api_state_parameters[i], rules);
        }
    }
    return !rules->failed;
}

static void demand_settings(needs_demand *demand, const bytes *rules, const api_settings *settings) {
    for (size_t i = 0; i < BYTES_COUNT(rules, setting_rule); i++) {
        const setting_rule *rule = &BYTES_ITEMS(rules, setting_rule)[i];
        if ((setting_word(settings, rule->setting, rule->word) == rule->value) != rule->is_for_others &&
            api_setting_is_used(settings, rule->setting, API_FOR_DRAW)) {
            demand_extension(demand, rule->extension);
        }
    }
}

static void demand_blending(needs_demand *demand, const bytes *rules, const webgl_context *context) {
    const webgl_framebuffer *framebuffer = context->draw_framebuffer;
    if (context->has_buffer_settings) {
        demand_extension(demand, API_OES_draw_buffers_indexed);
    }
    for (uint32_t rest = framebuffer ? framebuffer->drawn_mask : 0; rest; rest &= rest - 1) {
        const api_settings *settings = webgl_buffer_settings(context, __builtin_ctz(rest));
        if (settings->blend && framebuffer->float32_mask & rest & -rest) {
            demand_extension(demand, API_EXT_float_blend);
        }
        if (settings->blend && context->has_buffer_settings) {
            demand_settings(demand, rules, settings);
        }
    }
}

/* The implementation that ran the page cut both to its own limits. */
static void demand_rasterizing(needs_demand *demand, const webgl_context *context, const webgl_draw *draw) {
    const api_settings *settings = &context->settings;
    for (int axis = 0; axis < 2; axis++) {
        uint32_t side = (uint32_t)settings->viewport[2 + axis];
        uint32_t most = context->profile.max_viewport[axis];
        demand_raise(demand, NEEDS_MAX_VIEWPORT_DIMS, side < most ? side : most);
    }
    if (draw->mode >= GL_LINES && draw->mode <= GL_LINE_STRIP) {
        float width = fminf(fminf(settings->line_width, context->profile.line_width[1]), UINT16_MAX);
        demand_raise(demand, NEEDS_ALIASED_LINE_WIDTH_RANGE, (uint32_t)fmaxf(ceilf(width), 1));
    }
}

static void add_points(needs_use *use, const webgl_context *context, const program_needs *program) {
    float size = needs_point_size(context->program->executable, program->point_statement);
    use->has_unknown_point_size = isnan(size);
    size = fminf(fminf(isnan(size) ? 1 : size, context->profile.point_size[1]), UINT16_MAX);
    demand_raise(&use->demand, NEEDS_ALIASED_POINT_SIZE_RANGE, (uint32_t)fmaxf(ceilf(size), 1));
}

static void demand_vertices(needs_demand *demand, const webgl_context *context, const webgl_draw *draw) {
    const webgl_vertex_array *array = context->vertex_array;
    uint32_t read = context->program->executable->attribute_mask;
    bool is_instanced = draw->is_instanced;
    for (uint32_t rest = read & array->enabled_mask; rest; rest &= rest - 1) {
        is_instanced |= array->attributes[__builtin_ctz(rest)].divisor != 0;
    }
    demand_raise(demand, NEEDS_MAX_VERTEX_ATTRIBS, needs_bit_span(read));
    if (is_instanced) {
        demand_extension(demand, API_ANGLE_instanced_arrays);
    }
    if (array != &context->default_vertex_array) {
        demand_extension(demand, API_OES_vertex_array_object);
    }
    if (draw->index_type == GL_UNSIGNED_INT) {
        demand_extension(demand, API_OES_element_index_uint);
    }
    if (draw->index_type && webgl_is_2(context)) {
        demand_raise(demand, NEEDS_MAX_ELEMENT_INDEX,
                     buffer_highest_index(array->element_buffer, draw->index_type, draw->first, draw->count));
    }
    if (draw->draw_id > 0) {
        demand_extension(demand, API_WEBGL_multi_draw);
    }
}

static void demand_buffers(needs_demand *demand, const webgl_executable *executable) {
    const glsl_program *program = executable->glsl;
    for (size_t i = 0; i < program->block_count; i++) {
        demand_raise(demand, NEEDS_MAX_UNIFORM_BUFFER_BINDINGS, executable->blocks[i].binding + 1);
    }
    for (size_t i = 0; i < program->captured_count; i++) {
        uint32_t components = program->captured[i].components;
        if (program->captures_separately) {
            demand->limits[NEEDS_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS]++;
            demand_raise(demand, NEEDS_MAX_TRANSFORM_FEEDBACK_SEPARATE_COMPONENTS, components);
        } else {
            demand->limits[NEEDS_MAX_TRANSFORM_FEEDBACK_INTERLEAVED_COMPONENTS] += components;
        }
    }
}

/* NULL when out of memory. */
static const program_needs *needs_of_program(needs_finder *finder, const webgl_context *context) {
    const webgl_executable *executable = context->program->executable;
    uint64_t key = needs_program_key(context, executable);
    program_needs *found = map_get(&finder->programs, key);
    if (found) {
        return found;
    }
    found = arena_alloc(&finder->memory, sizeof *found);
    if (!found) {
        return NULL;
    }
    found->demand.version = context->profile.version;
    found->point_statement = needs_find_point_statement(executable->stages[REEL_VERTEX]->glsl);
    return demand_program(&found->demand, executable) && map_put(&finder->programs, key, found) ? found
                                                                                                : NULL;
}

bool needs_of_draw(needs_finder *finder, const webgl_context *context, const webgl_draw *draw,
                   needs_use *use) {
    const program_needs *program = needs_of_program(finder, context);
    bytes *rules = &finder->setting_rules;
    if (!program || (rules->size == 0 && !list_setting_rules(rules))) {
        return false;
    }
    needs_demand *demand = &use->demand;
    needs_of_framebuffer(context, context->draw_framebuffer, use);
    needs_add_sampled(context, use);
    demand_merge(demand, &program->demand);
    demand_vertices(demand, context, draw);
    demand_buffers(demand, context->program->executable);
    demand_rasterizing(demand, context, draw);
    if (draw->mode == GL_POINTS && !context->settings.rasterizer_discard) {
        add_points(use, context, program);
    }
    demand_settings(demand, rules, &context->settings);
    demand_blending(demand, rules, context);
    return true;
}

void needs_finder_free(needs_finder *finder) {
    map_free(&finder->programs);
    arena_free(&finder->memory);
    bytes_free(&finder->setting_rules);
}
