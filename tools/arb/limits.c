#include "arb/limits.h"

static const struct {
    const char *name;
    const char *label;
    uint32_t minimum[2]; /* By stage. */
} RESOURCES[ARB_RESOURCE_COUNT] = {
    [ARB_INSTRUCTIONS] = {"instructions", "instructions", {128, 72}},
    [ARB_ALU_INSTRUCTIONS] = {"alu", "ALU instructions", {ARB_UNLIMITED, 48}},
    [ARB_TEXTURE_INSTRUCTIONS] = {"texture", "texture instructions", {ARB_UNLIMITED, 24}},
    [ARB_INDIRECTIONS] = {"indirections", "texture indirections", {ARB_UNLIMITED, 4}},
    [ARB_TEMPORARIES] = {"temporaries", "temporaries", {12, 16}},
    [ARB_PARAMETERS] = {"parameters", "parameters", {96, 24}},
    [ARB_LOCAL_PARAMETERS] = {"local_parameters", "local parameters", {96, 24}},
    [ARB_ATTRIBUTES] = {"attributes", "attributes", {16, 10}},
    [ARB_ADDRESS_REGISTERS] = {"address_registers", "address registers", {1, ARB_UNLIMITED}},
    [ARB_TEXTURE_COORDINATES] = {"texture_coordinates", "texture coordinate sets", {2, 2}},
    [ARB_TEXTURE_UNITS] = {"texture_units", "texture units", {ARB_UNLIMITED, 2}},
    [ARB_DRAW_BUFFERS] = {"draw_buffers", "draw buffers", {ARB_UNLIMITED, 1}},
};

const char *arb_resource_name(arb_resource resource) {
    return RESOURCES[resource].name;
}

const char *arb_resource_label(arb_resource resource) {
    return RESOURCES[resource].label;
}

arb_counts arb_minimum_limits(glsl_stage stage) {
    arb_counts limits;
    for (int resource = 0; resource < ARB_RESOURCE_COUNT; resource++) {
        limits.of[resource] = RESOURCES[resource].minimum[stage];
    }
    return limits;
}

uint32_t arb_exceeded(const arb_counts *used, const arb_counts *limits) {
    uint32_t mask = 0;
    for (int resource = 0; resource < ARB_RESOURCE_COUNT; resource++) {
        if (used->of[resource] > limits->of[resource]) {
            mask |= 1u << resource;
        }
    }
    return mask;
}
