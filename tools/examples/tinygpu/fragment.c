/* A quad's way from the rasteriser to the target: interpolation, the fragment program and the tests. */
#include "tinygpu.h"

/* For each thread, the shares of corners 1 and 2 in its varyings. */
typedef struct weights {
    float of[2][THREADS];
} weights;

/* This form gives a value that all corners have exactly. */
static float interpolate(float first, float second, float third, float second_share, float third_share) {
    return first + second_share * (second - first) + third_share * (third - first);
}

/*
 * Sets the inputs that are not varyings. Depth and 1 / w change evenly across the window. A
 * varying does so only when it is divided by w, which the weights make up for.
 */
static weights place_threads(core *unit, const primitive *shape, int x, int y) {
    const corner *a = &shape->corners[0];
    const corner *b = &shape->corners[1];
    const corner *c = &shape->corners[2];
    weights result;
    for (int thread = 0; thread < THREADS; thread++) {
        double centre_x = x + (thread & 1) + 0.5;
        double centre_y = y + (thread >> 1) + 0.5;
        double across = centre_x - a->x;
        double up = centre_y - a->y;
        float of_b = (float)(across * shape->shares[0].x + up * shape->shares[0].y);
        float of_c = (float)(across * shape->shares[1].x + up * shape->shares[1].y);

        float depth = interpolate(a->depth, b->depth, c->depth, of_b, of_c) + shape->depth_offset;
        float inverse_w = interpolate(a->inverse_w, b->inverse_w, c->inverse_w, of_b, of_c);
        set_thread(&unit->position, thread, (vec4){{(float)centre_x, (float)centre_y, depth, inverse_w}});
        result.of[0][thread] = of_b * b->inverse_w / inverse_w;
        result.of[1][thread] = of_c * c->inverse_w / inverse_w;

        unit->facing.of[X][thread] = shape->is_back ? -1 : 1;
        bool is_point = shape->point_size > 0;
        unit->point_coord.of[X][thread] = is_point ? (float)(0.5 + across / shape->point_size) : 0;
        unit->point_coord.of[Y][thread] = is_point ? (float)(0.5 - up / shape->point_size) : 0;
    }
    return result;
}

static void interpolate_varyings(pipeline *self, const primitive *shape, weights shares) {
    for (uint32_t set = 0; set < self->texcoord_count; set++) {
        vec4 a = shape->corners[0].texcoords[set];
        vec4 b = shape->corners[1].texcoords[set];
        vec4 c = shape->corners[2].texcoords[set];
        quad_register *varying = &self->fragment_core.texcoords[set];
        for (int i = 0; i < 4; i++) {
            for (int thread = 0; thread < THREADS; thread++) {
                varying->of[i][thread] =
                    interpolate(a.at[i], b.at[i], c.at[i], shares.of[0][thread], shares.of[1][thread]);
            }
        }
    }
}

static unsigned test_quad(const pipeline *self, const primitive *shape, int x, int y, unsigned live) {
    const core *unit = &self->fragment_core;
    const float *depths = self->draw->program->writes_depth ? unit->depth.of[Z] : unit->position.of[Z];
    for (int thread = 0; thread < THREADS; thread++) {
        if (live >> thread & 1 &&
            !passes_depth_and_stencil(self, x + thread % 2, y + thread / 2, depths[thread], shape->is_back)) {
            live &= ~(1u << thread);
        }
    }
    return live;
}

static void write_colors(const pipeline *self, int x, int y, unsigned live) {
    const core *unit = &self->fragment_core;
    bool has_several = unit->shader->counts.of[REEL_ARB_DRAW_BUFFERS] > 1;
    for (int buffer = 0; buffer < MAX_DRAW_BUFFERS; buffer++) {
        for (int thread = 0; self->colors[buffer] && thread < THREADS; thread++) {
            if (live >> thread & 1) {
                vec4 color = get_thread(&unit->colors[has_several ? buffer : 0], thread);
                blend_pixel(self->settings, self->colors[buffer], x + thread % 2, y + thread / 2, color);
            }
        }
    }
}

void shade_quad(pipeline *self, const primitive *shape, int x, int y, unsigned covered) {
    const reel_gpu_program *program = self->draw->program;
    weights shares = place_threads(&self->fragment_core, shape, x, y);

    /* When the program cannot change their outcome, the tests go first and spare it the hidden fragments. */
    bool tests_first = !program->discards && !program->writes_depth;
    unsigned live = tests_first ? test_quad(self, shape, x, y, covered) : covered;
    if (!live) {
        return;
    }
    interpolate_varyings(self, shape, shares);
    self->counters[COUNT_FRAGMENTS] += (uint64_t)__builtin_popcount(live);
    live = run_core(&self->fragment_core, live);
    write_colors(self, x, y, tests_first ? live : test_quad(self, shape, x, y, live));
}
