/*
 * Post-processing often fills a target without clearing it. Taken as a change to what was there, that would
 * tie each frame to all before it. So the vertex shader of a draw that may fill its target is run here, on
 * the CPU.
 */
#include "diff/track/tracker.h"

#include "glsl/run/machine.h"
#include "resolve/program.h"

#include <math.h>

enum {
    MOST_VERTICES = 6,
    MOST_STEPS = 50000, /* Of the interpreter, for one draw. */
    MEMORY_LIMIT = 4 << 20,
};

/* No sample lies this near to an edge of the view, which goes from -1 to 1. */
static const double margin = 4e-6;

typedef struct point {
    double x;
    double y;
} point;

/* The rules have found that blending, masks, tests, the viewport and the scissor box keep nothing. */
static bool may_paint(const webgl_session *session) {
    const bytes *slots = &session->access.slots;
    for (size_t i = 0; i < BYTES_COUNT(slots, slot_access); i++) {
        if (BYTES_ITEMS(slots, slot_access)[i].mode == ACCESS_PAINT) {
            return true;
        }
    }
    return false;
}

static bool may_drop_fragments(const webgl_context *context) {
    const api_settings *settings = &context->settings;
    const webgl_executable *executable = context->program->executable;
    const resolved_program *resolved = executable->native;
    const glsl_shader *vertex = executable->stages[REEL_VERTEX]->glsl;
    return !resolved || resolved->program.discards || settings->sample_coverage ||
           settings->sample_alpha_to_coverage ||
           settings->polygon_mode != api_initial_settings.polygon_mode ||
           memcmp(settings->clip_control, api_initial_settings.clip_control, sizeof settings->clip_control) !=
               0 ||
           glsl_active_builtin(vertex, GLSL_CLIP_DISTANCE) ||
           glsl_active_builtin(vertex, GLSL_CULL_DISTANCE) ||
           glsl_active_builtin(executable->stages[REEL_FRAGMENT]->glsl, GLSL_SAMPLE_MASK);
}

/* The interpreter has no textures, and is given no blocks. */
static bool has_known_inputs(const glsl_shader *shader) {
    for (size_t i = 0; i < shader->variables.count; i++) {
        const glsl_variable *variable = shader->variables.items[i];
        if (variable->is_active &&
            (variable->storage == GLSL_BLOCK_UNIFORM || variable->storage == GLSL_BUILTIN_UNIFORM ||
             variable->builtin == GLSL_VIEW_ID || glsl_type_samplers(variable->type))) {
            return false;
        }
    }
    return true;
}

static void give(glsl_machine *machine, const glsl_variable *variable, size_t offset, const void *values,
                 size_t count) {
    glsl_scalar *scalars = variable && variable->is_active ? glsl_machine_variable(machine, variable) : NULL;
    if (scalars) {
        memcpy(scalars + offset, values, count * sizeof *scalars);
    }
}

static void give_inputs(glsl_machine *machine, const tracker *self, const webgl_context *context,
                        uint32_t vertex) {
    const webgl_executable *executable = context->program->executable;
    const glsl_program *program = executable->glsl;
    for (size_t i = 0; i < program->uniform_count; i++) {
        const glsl_uniform *uniform = &program->uniforms[i];
        if (webgl_uniform_is_set(uniform)) {
            give(machine, uniform->variables[REEL_VERTEX], uniform->offset, executable->uniforms[i].values,
                 (size_t)uniform->size * executable->uniforms[i].components);
        }
    }
    for (size_t i = 0; i < program->attribute_count; i++) {
        const glsl_attribute *attribute = &program->attributes[i];
        size_t rows = attribute->variable->type.rows;
        for (uint32_t column = 0; executable->attribute_locations[i] >= 0 && column < attribute->locations;
             column++) {
            webgl_scalar value[4] = {0};
            uint32_t location = (uint32_t)executable->attribute_locations[i] + column;
            machine->is_void |= !read_attribute(self, context, location, vertex, value);
            give(machine, attribute->variable, column * rows, value, rows);
        }
    }
    give(machine, machine->shader->builtins[GLSL_VERTEX_ID], 0, &vertex, 1);
}

/* False as soon as a vertex is unknown, is clipped, or lies inside the view. */
static bool place_vertices(const tracker *self, const webgl_context *context, const webgl_draw *draw,
                           point *points) {
    const glsl_shader *shader = context->program->executable->stages[REEL_VERTEX]->glsl;
    const glsl_variable *output = glsl_active_builtin(shader, GLSL_POSITION);
    arena memory = {.limit = MEMORY_LIMIT};
    int64_t steps_left = MOST_STEPS;
    bool are_placed = output && has_known_inputs(shader);
    for (uint32_t place = 0; are_placed && place < draw->count; place++) {
        uint32_t vertex = draw_vertex(context, draw, place);
        glsl_machine machine;
        glsl_machine_start(&machine, shader, &memory, &steps_left);
        give_inputs(&machine, self, context, vertex);
        glsl_machine_run(&machine);
        const glsl_scalar *at = glsl_machine_variable(&machine, output);
        bool may_restart = draw->index_type && vertex >= UINT8_MAX;
        are_placed = at && !may_restart && at[3].f > 0 && fabsf(at[2].f) <= at[3].f;
        if (are_placed) {
            points[place] = (point){(double)at[0].f / at[3].f, (double)at[1].f / at[3].f};
            are_placed = fmax(fabs(points[place].x), fabs(points[place].y)) >= 1 - margin;
        }
    }
    arena_free(&memory);
    return are_placed;
}

/* Positive when `c` lies to the left of the line from `a` to `b`. */
static double turn(point a, point b, point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool has_view_on_left(point a, point b) {
    const double reach = 1 - margin;
    return turn(a, b, (point){-reach, -reach}) >= 0 && turn(a, b, (point){reach, -reach}) >= 0 &&
           turn(a, b, (point){-reach, reach}) >= 0 && turn(a, b, (point){reach, reach}) >= 0;
}

/* Puts the corners in counter-clockwise order. False for a triangle that is culled or has no area. */
static bool face_front(const api_settings *settings, point corners[3]) {
    double area = turn(corners[0], corners[1], corners[2]);
    uint32_t face = (area > 0) == (settings->front_face == GL_CCW) ? GL_FRONT : GL_BACK;
    if (area < 0) {
        point first = corners[0];
        corners[0] = corners[1];
        corners[1] = first;
    }
    bool is_culled = settings->cull_face &&
                     (settings->cull_face_mode == face || settings->cull_face_mode == GL_FRONT_AND_BACK);
    return area != 0 && !is_culled;
}

static bool has_edge(const point corners[3], point from, point to) {
    for (size_t i = 0; i < 3; i++) {
        point next = corners[(i + 1) % 3];
        if (corners[i].x == from.x && corners[i].y == from.y && next.x == to.x && next.y == to.y) {
            return true;
        }
    }
    return false;
}

/* The view must lie inside every edge but one that the two triangles share. `other` may be NULL. */
static bool holds_view(const point corners[3], const point *other) {
    for (size_t i = 0; i < 3; i++) {
        point next = corners[(i + 1) % 3];
        if (!has_view_on_left(corners[i], next) && !(other && has_edge(other, next, corners[i]))) {
            return false;
        }
    }
    return true;
}

bool draw_paints_over(const tracker *self, const webgl_context *context, const webgl_draw *draw) {
    point at[MOST_VERTICES] = {0};
    if (draw->count < 3 || draw->count > MOST_VERTICES || !may_paint(self->session) ||
        may_drop_fragments(context) || !place_vertices(self, context, draw, at)) {
        return false;
    }
    point first[3] = {at[0], at[1], at[2]};
    if (!face_front(&context->settings, first)) {
        return false;
    }
    if (holds_view(first, NULL)) {
        return true;
    }
    bool is_list = draw->mode == GL_TRIANGLES;
    bool is_fan = draw->mode == GL_TRIANGLE_FAN;
    point second[3] = {at[is_list  ? 3
                          : is_fan ? 0
                                   : 2],
                       at[is_list  ? 4
                          : is_fan ? 2
                                   : 1],
                       at[is_list ? 5 : 3]};
    return draw->count >= (is_list ? 6 : 4) && face_front(&context->settings, second) &&
           holds_view(first, second) && holds_view(second, first);
}
