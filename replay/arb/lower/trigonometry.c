/* The polynomials are minimax fits. Each comment gives the range and the largest absolute error. */
#include "arb/lower/trigonometry.h"

#include <math.h>

#define PI 3.14159265358979323846f

/* -cos(2 pi t) in powers of t squared, for |t| <= 1/2: 8e-7. */
static const float COSINE[] = {-0.99999922f, 19.738982f, -64.928724f, 85.272361f, -58.793830f, 21.076382f};

/* acos(x) / sqrt(1 - x) in powers of x, for 0 <= x <= 1: 5e-5 in the angle. */
static const float ARC_COSINE[] = {PI / 2, -0.21330122f, 0.077981075f, -0.021641220f};

/* atan(x) / x in powers of x squared, for |x| <= 1: 1.2e-5 in the angle. */
static const float ARC_TANGENT[] = {0.99986627f, -0.33030377f, 0.18015484f, -0.085149338f, 0.020841513f};

static ir_ref polynomial(ir_graph *graph, ir_ref x, const float *coefficients, size_t count) {
    ir_ref sum = IR_ZERO;
    while (count-- > 0) {
        sum = ir_mul_add(graph, sum, x, ir_constant(graph, coefficients[count]));
    }
    return sum;
}

/* The cosine of x plus a number of turns, for vertex programs. */
static ir_ref shifted_cosine(ir_graph *graph, ir_ref x, float turns) {
    ir_ref phase = ir_mul_add(graph, x, ir_constant(graph, 0.5f / PI), ir_constant(graph, turns));
    ir_ref t = ir_sub(graph, ir_fract(graph, phase), ir_constant(graph, 0.5f));
    return polynomial(graph, ir_mul(graph, t, t), COSINE, COUNT_OF(COSINE));
}

ir_ref lower_sin(ir_graph *graph, ir_ref x) {
    bool is_direct = graph->stage == REEL_FRAGMENT || ir_is_constant(graph, x);
    return is_direct ? ir_function(graph, IR_SIN, x) : shifted_cosine(graph, x, -0.25f);
}

ir_ref lower_cos(ir_graph *graph, ir_ref x) {
    bool is_direct = graph->stage == REEL_FRAGMENT || ir_is_constant(graph, x);
    return is_direct ? ir_function(graph, IR_COS, x) : shifted_cosine(graph, x, 0);
}

/* `total` minus the angle on a condition. Both sides are finite together, so arithmetic can choose. */
static ir_ref reflect_if(ir_graph *graph, ir_ref condition, float total, ir_ref angle) {
    if (graph->stage == REEL_FRAGMENT || total == 0 || ir_is_constant(graph, condition)) {
        return ir_select(graph, condition, ir_sub(graph, ir_constant(graph, total), angle), angle);
    }
    ir_ref change = ir_mul_add(graph, angle, ir_constant(graph, -2), ir_constant(graph, total));
    return ir_mul_add(graph, condition, change, angle);
}

static ir_ref acos_of_magnitude(ir_graph *graph, ir_ref x) {
    ir_ref size = ir_abs(graph, x);
    ir_ref root = ir_sqrt(graph, ir_sub(graph, IR_ONE, size));
    return ir_mul(graph, root, polynomial(graph, size, ARC_COSINE, COUNT_OF(ARC_COSINE)));
}

ir_ref lower_acos(ir_graph *graph, ir_ref x) {
    if (ir_is_constant(graph, x)) {
        return ir_constant(graph, acosf(ir_value(graph, x)));
    }
    ir_ref angle = acos_of_magnitude(graph, x);
    return reflect_if(graph, ir_less(graph, x, IR_ZERO), PI, angle);
}

ir_ref lower_asin(ir_graph *graph, ir_ref x) {
    if (ir_is_constant(graph, x)) {
        return ir_constant(graph, asinf(ir_value(graph, x)));
    }
    ir_ref angle = acos_of_magnitude(graph, x);
    angle = ir_sub(graph, ir_constant(graph, PI / 2), angle);
    return reflect_if(graph, ir_less(graph, x, IR_ZERO), 0, angle);
}

ir_ref lower_atan(ir_graph *graph, ir_ref y, ir_ref x) {
    if (ir_is_constant(graph, y) && ir_is_constant(graph, x)) {
        return ir_constant(graph, atan2f(ir_value(graph, y), ir_value(graph, x)));
    }
    ir_ref across = ir_abs(graph, x);
    ir_ref up = ir_abs(graph, y);
    ir_ref smaller = ir_min(graph, across, up);
    ir_ref ratio = ir_div(graph, smaller, ir_max(graph, across, up));
    ir_ref series = polynomial(graph, ir_mul(graph, ratio, ratio), ARC_TANGENT, COUNT_OF(ARC_TANGENT));
    ir_ref angle = ir_mul(graph, series, ratio);
    angle = reflect_if(graph, ir_less(graph, across, up), PI / 2, angle);
    angle = reflect_if(graph, ir_less(graph, x, IR_ZERO), PI, angle);
    return reflect_if(graph, ir_less(graph, y, IR_ZERO), 0, angle);
}
