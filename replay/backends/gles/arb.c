/* The calls of ARB_vertex_program and ARB_fragment_program. */
#include "gles/arb.h"

#include <string.h>

/* From the desktop headers, which cannot be included beside those of OpenGL ES. */
enum {
    VERTEX_PROGRAM = 0x8620,
    FRAGMENT_PROGRAM = 0x8804,
    PROGRAM_FORMAT_ASCII = 0x8875,
    PROGRAM_ERROR_POSITION = 0x864B,
    PROGRAM_ERROR_STRING = 0x8874,
    POINT_SPRITE = 0x8861,
    COORD_REPLACE = 0x8862,
    MAX_TEXTURE_COORDS = 0x8871
};

static const GLenum TARGETS[] = {[REEL_VERTEX] = VERTEX_PROGRAM, [REEL_FRAGMENT] = FRAGMENT_PROGRAM};

static const struct {
    GLenum name;
    bool is_per_target;
} LIMIT_QUERIES[REEL_ARB_RESOURCE_COUNT] = {
    [REEL_ARB_INSTRUCTIONS] = {0x88A1, true},
    [REEL_ARB_ALU_INSTRUCTIONS] = {0x880B, true},
    [REEL_ARB_TEXTURE_INSTRUCTIONS] = {0x880C, true},
    [REEL_ARB_INDIRECTIONS] = {0x880D, true},
    [REEL_ARB_TEMPORARIES] = {0x88A5, true},
    [REEL_ARB_PARAMETERS] = {0x88A9, true},
    [REEL_ARB_LOCAL_PARAMETERS] = {0x88B4, true},
    [REEL_ARB_ATTRIBUTES] = {0x88AD, true},
    [REEL_ARB_ADDRESS_REGISTERS] = {0x88B1, true},
    [REEL_ARB_TEXTURE_COORDINATES] = {MAX_TEXTURE_COORDS},
    [REEL_ARB_TEXTURE_UNITS] = {GL_MAX_TEXTURE_IMAGE_UNITS},
    [REEL_ARB_DRAW_BUFFERS] = {GL_MAX_DRAW_BUFFERS},
};

static reel_arb_counts query_limits(const arb_loader *loader, reel_stage stage) {
    reel_arb_counts limits = reel_arb_minimum_limits(stage);
    for (int resource = 0; resource < REEL_ARB_RESOURCE_COUNT; resource++) {
        GLint value = 0;
        if (limits.of[resource] == REEL_ARB_UNLIMITED) {
            continue;
        }
        if (LIMIT_QUERIES[resource].is_per_target) {
            loader->GetProgramivARB(TARGETS[stage], LIMIT_QUERIES[resource].name, &value);
        } else {
            loader->gl->GetIntegerv(LIMIT_QUERIES[resource].name, &value);
        }
        limits.of[resource] = (uint32_t)value;
    }
    return limits;
}

reel_status arb_loader_init(arb_loader *loader, const gles_driver *driver, reel_error *error) {
    *loader = (arb_loader){.gl = &driver->gl};
    bool has_all = driver_has_extension(driver, "GL_ARB_vertex_program") &&
                   driver_has_extension(driver, "GL_ARB_fragment_program");
#define FIND(name) (loader->name = (__typeof__(loader->name))driver_find_function(driver, "gl" #name))
    has_all = has_all && FIND(GenProgramsARB) && FIND(DeleteProgramsARB) && FIND(BindProgramARB) &&
              FIND(ProgramStringARB) && FIND(ProgramLocalParameter4fvARB) && FIND(GetProgramivARB) &&
              FIND(TexEnvi);
#undef FIND
    if (!has_all) {
        return reel_error_set(
            error, REEL_ERROR_UNSUPPORTED,
            "the GL driver lacks ARB_vertex_program or ARB_fragment_program; Mesa's llvmpipe has "
            "both (LIBGL_ALWAYS_SOFTWARE=1)");
    }
    loader->limits[REEL_VERTEX] = query_limits(loader, REEL_VERTEX);
    loader->limits[REEL_FRAGMENT] = query_limits(loader, REEL_FRAGMENT);
    return REEL_OK;
}

reel_status arb_load(const arb_loader *loader, const reel_arb_shader *shader, GLuint *program,
                     reel_error *error) {
    GLenum target = TARGETS[shader->stage];
    loader->GenProgramsARB(1, program);
    loader->BindProgramARB(target, *program);
    loader->ProgramStringARB(target, PROGRAM_FORMAT_ASCII, (GLsizei)strlen(shader->text), shader->text);
    GLint position = 0;
    loader->gl->GetIntegerv(PROGRAM_ERROR_POSITION, &position);
    if (position < 0) {
        return REEL_OK;
    }
    const char *reason = (const char *)loader->gl->GetString(PROGRAM_ERROR_STRING);
    reason = reason ? reason : "";
    reel_error_set(error, REEL_ERROR_UNSUPPORTED, "the driver refuses the program: %.*s",
                   (int)strcspn(reason, "\n"), reason);
    loader->gl->GetError();
    loader->DeleteProgramsARB(1, program);
    *program = 0;
    return REEL_ERROR_UNSUPPORTED;
}

static void replace_point_coordinates(const arb_loader *loader, const reel_arb_shader *shader, bool replace) {
    for (size_t i = 0; i < shader->binding_count; i++) {
        const reel_arb_binding *binding = &shader->bindings[i];
        if (binding->kind == REEL_ARB_VARYING && strcmp(binding->name, REEL_ARB_POINT_COORD_NAME) == 0) {
            GLint active = GL_TEXTURE0;
            loader->gl->GetIntegerv(GL_ACTIVE_TEXTURE, &active);
            loader->gl->ActiveTexture(GL_TEXTURE0 + binding->index);
            loader->TexEnvi(POINT_SPRITE, COORD_REPLACE, replace);
            loader->gl->ActiveTexture((GLenum)active);
        }
    }
}

void arb_enable(const arb_loader *loader, const reel_arb_shader *shader, GLuint program) {
    loader->BindProgramARB(TARGETS[shader->stage], program);
    loader->gl->Enable(TARGETS[shader->stage]);
    replace_point_coordinates(loader, shader, true);
}

void arb_disable(const arb_loader *loader, const reel_arb_shader *shader) {
    replace_point_coordinates(loader, shader, false);
    loader->gl->Disable(TARGETS[shader->stage]);
}

void arb_set_locals(const arb_loader *loader, reel_stage stage, const float (*locals)[4], uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        loader->ProgramLocalParameter4fvARB(TARGETS[stage], i, locals[i]);
    }
}
