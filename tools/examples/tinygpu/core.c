/*
 * The shader core: an interpreter for ARB programs. They have no branches, so four threads run in lockstep,
 * and their differences give derivatives and mipmap levels. A thread whose pixel is not covered, or
 * was discarded, runs on for its neighbours' sake.
 */
#include "tinygpu.h"

#include <math.h>
#include <string.h>

static void load_parameters(quad_register *to, const float (*values)[4], size_t count) {
    for (size_t i = 0; i < count; i++) {
        set_all_threads(&to[i], (vec4){{values[i][X], values[i][Y], values[i][Z], values[i][W]}});
    }
}

void load_core(core *self, const reel_gpu_draw *draw, reel_stage stage, uint64_t *counters) {
    self->shader = draw->program->arb[stage];
    self->counters = counters;

    quad_register **files = self->files;
    files[REEL_ARB_FILE_TEMPORARY] = self->temporaries;
    files[REEL_ARB_FILE_LOCAL] = self->parameters;
    files[REEL_ARB_FILE_CONSTANT] = self->parameters + draw->local_counts[stage];
    files[REEL_ARB_FILE_ADDRESS] = &self->address;
    files[REEL_ARB_FILE_ATTRIBUTE] = self->attributes;
    files[REEL_ARB_FILE_POSITION] = &self->position;
    files[REEL_ARB_FILE_POINT_SIZE] = &self->point_size;
    files[REEL_ARB_FILE_TEXCOORD] = self->texcoords;
    files[REEL_ARB_FILE_POINT_COORD] = &self->point_coord;
    files[REEL_ARB_FILE_FACING] = &self->facing;
    files[REEL_ARB_FILE_COLOR] = self->colors;
    files[REEL_ARB_FILE_DEPTH] = &self->depth;

    load_parameters(files[REEL_ARB_FILE_LOCAL], draw->locals[stage], draw->local_counts[stage]);
    load_parameters(files[REEL_ARB_FILE_CONSTANT], self->shader->constants, self->shader->constant_count);
    memset(self->texcoords, 0, sizeof self->texcoords);
    memset(self->colors, 0, sizeof self->colors);
    for (uint32_t i = 0; i < draw->texture_count; i++) {
        self->textures[draw->textures[i].unit] = &draw->textures[i];
    }
}

static void read_source(const core *self, const reel_arb_source *source, quad_register *value) {
    static const float ZEROS_AND_ONES[2][THREADS] = {{0, 0, 0, 0}, {1, 1, 1, 1}};
    uint32_t index = source->index;
    if (source->is_relative) {
        /* Only vertex programs have an address, and their threads are all alike. */
        index = (uint32_t)clamp((float)index + self->address.of[X][0], 0, MAX_PARAMETERS - 1);
    }
    const quad_register *from = &self->files[source->file][index];
    for (int i = 0; i < 4; i++) {
        int pick = source->swizzle[i];
        const float *threads = pick <= W ? from->of[pick] : ZEROS_AND_ONES[pick - REEL_ARB_SWIZZLE_ZERO];
        memcpy(value->of[i], threads, sizeof value->of[i]);
        if (source->negated >> i & 1) {
            for (int thread = 0; thread < THREADS; thread++) {
                value->of[i][thread] = -value->of[i][thread];
            }
        }
    }
}

static void write_destination(core *self, const reel_arb_destination *destination, quad_register *value) {
    for (int i = 0; destination->saturate && i < 4 * THREADS; i++) {
        value->all[i] = (float)clamp(value->all[i], 0, 1);
    }
    quad_register *to = &self->files[destination->file][destination->index];
    for (int i = 0; i < 4; i++) {
        if (destination->mask >> i & 1) {
            memcpy(to->of[i], value->of[i], sizeof to->of[i]);
        }
    }
}

/* As fminf and fmaxf, without a call into the maths library. */
static float least(float a, float b) {
    return b < a || isnan(a) ? b : a;
}

static float most(float a, float b) {
    return b > a || isnan(a) ? b : a;
}

static float dot3(const quad_register *a, const quad_register *b, int thread) {
    return a->of[X][thread] * b->of[X][thread] + a->of[Y][thread] * b->of[Y][thread] +
           a->of[Z][thread] * b->of[Z][thread];
}

static quad_register cross(const quad_register *a, const quad_register *b) {
    quad_register result = {0};
    for (int i = X; i <= Z; i++) {
        int j = (i + 1) % 3;
        int k = (i + 2) % 3;
        for (int thread = 0; thread < THREADS; thread++) {
            result.of[i][thread] = a->of[j][thread] * b->of[k][thread] - a->of[k][thread] * b->of[j][thread];
        }
    }
    return result;
}

/* An instruction for which `i` goes through every component of every thread. */
#define EACH_COMPONENT(formula)                                                                              \
    for (int i = 0; i < 4 * THREADS; i++) {                                                                  \
        result.all[i] = (formula);                                                                           \
    }                                                                                                        \
    break

/* One that has a single result for each thread `t`. */
#define EACH_THREAD(formula)                                                                                 \
    for (int t = 0; t < THREADS; t++) {                                                                      \
        result.of[X][t] = result.of[Y][t] = result.of[Z][t] = result.of[W][t] = (formula);                   \
    }                                                                                                        \
    break

static quad_register compute(reel_arb_opcode opcode, const quad_register sources[3]) {
    const quad_register *a = &sources[0];
    const quad_register *b = &sources[1];
    const quad_register *c = &sources[2];
    quad_register result;
    // clang-format off
    switch (opcode) {
    case REEL_ARB_ABS: EACH_COMPONENT(fabsf(a->all[i]));
    case REEL_ARB_ADD: EACH_COMPONENT(a->all[i] + b->all[i]);
    case REEL_ARB_ARL:
    case REEL_ARB_FLR: EACH_COMPONENT(floorf(a->all[i]));
    case REEL_ARB_CMP: EACH_COMPONENT(a->all[i] < 0 ? b->all[i] : c->all[i]);
    case REEL_ARB_FRC: EACH_COMPONENT(a->all[i] - floorf(a->all[i]));
    case REEL_ARB_LRP: EACH_COMPONENT(a->all[i] * b->all[i] + (1 - a->all[i]) * c->all[i]);
    case REEL_ARB_MAD: EACH_COMPONENT(a->all[i] * b->all[i] + c->all[i]);
    case REEL_ARB_MAX: EACH_COMPONENT(most(a->all[i], b->all[i]));
    case REEL_ARB_MIN: EACH_COMPONENT(least(a->all[i], b->all[i]));
    case REEL_ARB_MUL: EACH_COMPONENT(a->all[i] * b->all[i]);
    case REEL_ARB_SGE: EACH_COMPONENT(a->all[i] >= b->all[i]);
    case REEL_ARB_SLT: EACH_COMPONENT(a->all[i] < b->all[i]);

    /* Bit 0 of `i` is the thread's column in the quad, and bit 1 its row. */
    case REEL_ARB_DDX: EACH_COMPONENT(a->all[i | 1] - a->all[i & ~1]);
    case REEL_ARB_DDY: EACH_COMPONENT(a->all[i | 2] - a->all[i & ~2]);

    case REEL_ARB_COS: EACH_THREAD(cosf(a->of[X][t]));
    case REEL_ARB_DP3: EACH_THREAD(dot3(a, b, t));
    case REEL_ARB_DP4: EACH_THREAD(dot3(a, b, t) + a->of[W][t] * b->of[W][t]);
    case REEL_ARB_DPH: EACH_THREAD(dot3(a, b, t) + b->of[W][t]);
    case REEL_ARB_EX2: EACH_THREAD(exp2f(a->of[X][t]));
    case REEL_ARB_LG2: EACH_THREAD(log2f(a->of[X][t]));
    case REEL_ARB_POW: EACH_THREAD(powf(a->of[X][t], b->of[X][t]));
    case REEL_ARB_RCP: EACH_THREAD(1 / a->of[X][t]);
    case REEL_ARB_RSQ: EACH_THREAD(1 / sqrtf(fabsf(a->of[X][t])));
    case REEL_ARB_SIN: EACH_THREAD(sinf(a->of[X][t]));

    case REEL_ARB_XPD: return cross(a, b);
    default: return *a; /* MOV and SWZ. */
    }
    // clang-format on
    return result;
}

static unsigned threads_below_zero(const quad_register *value) {
    unsigned threads = 0;
    for (int i = 0; i < 4 * THREADS; i++) {
        threads |= (unsigned)(value->all[i] < 0) << i % THREADS;
    }
    return threads;
}

unsigned run_core(core *self, unsigned live) {
    const reel_arb_shader *shader = self->shader;
    uint64_t live_count = (uint64_t)__builtin_popcount(live);
    quad_register sources[3] = {0};
    self->counters[COUNT_INSTRUCTIONS] += live_count * shader->instruction_count;
    for (size_t n = 0; n < shader->instruction_count; n++) {
        const reel_arb_instruction *instruction = &shader->instructions[n];
        for (uint32_t i = 0; i < instruction->source_count; i++) {
            read_source(self, &instruction->sources[i], &sources[i]);
        }
        if (instruction->opcode == REEL_ARB_KIL) {
            live &= ~threads_below_zero(&sources[0]);
        } else if (instruction->texture_target) {
            self->counters[COUNT_TEXTURE_FETCHES] += live_count;
            const reel_gpu_texture *texture = self->textures[instruction->texture_unit];
            quad_register texels = sample_quad(texture, instruction->opcode, &sources[0]);
            write_destination(self, &instruction->destination, &texels);
        } else {
            quad_register result = compute(instruction->opcode, sources);
            write_destination(self, &instruction->destination, &result);
        }
    }
    return live;
}
