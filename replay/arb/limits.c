/* The resources of ARB programs: their names, and the least that the specifications promise. */
#include <glreel/arb_program.h>

static const struct {
    const char *name;
    const char *label;
    uint32_t minimum[2]; /* By stage. */
} RESOURCES[REEL_ARB_RESOURCE_COUNT] = {
    [REEL_ARB_INSTRUCTIONS] = {"instructions", "instructions", {128, 72}},
    [REEL_ARB_ALU_INSTRUCTIONS] = {"alu", "ALU instructions", {REEL_ARB_UNLIMITED, 48}},
    [REEL_ARB_TEXTURE_INSTRUCTIONS] = {"texture", "texture instructions", {REEL_ARB_UNLIMITED, 24}},
    [REEL_ARB_INDIRECTIONS] = {"indirections", "texture indirections", {REEL_ARB_UNLIMITED, 4}},
    [REEL_ARB_TEMPORARIES] = {"temporaries", "temporaries", {12, 16}},
    [REEL_ARB_PARAMETERS] = {"parameters", "parameters", {96, 24}},
    [REEL_ARB_LOCAL_PARAMETERS] = {"local_parameters", "local parameters", {96, 24}},
    [REEL_ARB_ATTRIBUTES] = {"attributes", "attributes", {16, 10}},
    [REEL_ARB_ADDRESS_REGISTERS] = {"address_registers", "address registers", {1, REEL_ARB_UNLIMITED}},
    [REEL_ARB_TEXTURE_COORDINATES] = {"texture_coordinates", "texture coordinate sets", {2, 2}},
    [REEL_ARB_TEXTURE_UNITS] = {"texture_units", "texture units", {REEL_ARB_UNLIMITED, 2}},
    [REEL_ARB_DRAW_BUFFERS] = {"draw_buffers", "draw buffers", {REEL_ARB_UNLIMITED, 1}},
};

const char *reel_arb_resource_name(reel_arb_resource resource) {
    return RESOURCES[resource].name;
}

const char *reel_arb_resource_label(reel_arb_resource resource) {
    return RESOURCES[resource].label;
}

reel_arb_counts reel_arb_minimum_limits(reel_stage stage) {
    reel_arb_counts limits;
    for (int resource = 0; resource < REEL_ARB_RESOURCE_COUNT; resource++) {
        limits.of[resource] = RESOURCES[resource].minimum[stage];
    }
    return limits;
}

uint32_t reel_arb_exceeded(const reel_arb_counts *used, const reel_arb_counts *limits) {
    uint32_t mask = 0;
    for (int resource = 0; resource < REEL_ARB_RESOURCE_COUNT; resource++) {
        if (used->of[resource] > limits->of[resource]) {
            mask |= 1u << resource;
        }
    }
    return mask;
}
