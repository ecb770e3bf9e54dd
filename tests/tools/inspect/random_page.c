/* What a random page does with WebGL 1, in either version, and the order of its steps. */
#include "random_page.h"

enum {
    FRAMES = 10,
    STEPS_IN_FRAME = 30,
};

static void set_up(page *random) {
    script *trace = &random->trace;
    context_objects *own = random->own;
    const char *extensions[] = {"OES_vertex_array_object", "ANGLE_instanced_arrays", "WEBGL_lose_context",
                                "EXT_disjoint_timer_query"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        script_add(trace, RECORD_GIVING(BOOL(true), getExtension, STRING(extensions[i])));
    }
    own->timer = CREATE(trace, createQueryEXT);
    own->indices = CREATE(trace, createBuffer);
    own->depth_stencil = CREATE(trace, createRenderbuffer);
    DO(bindRenderbuffer, INT(GL_RENDERBUFFER), OBJECT(own->depth_stencil));
    DO(renderbufferStorage, INT(GL_RENDERBUFFER), INT(GL_DEPTH_STENCIL), INT(SIDE), INT(SIDE));
    for (size_t i = 0; i < POOL; i++) {
        own->arrays[i] = i ? CREATE(trace, createVertexArrayOES) : 0;
        DO(bindVertexArrayOES, OBJECT(own->arrays[i]));
        DO(bindBuffer, INT(GL_ELEMENT_ARRAY_BUFFER), OBJECT(own->indices));
        own->buffers[i] = script_make_triangles(trace);
        own->programs[i] = script_make_program(trace, i > 0);
        script_set_color(trace, &own->programs[i], 1, 0.5f, 0.75f);
        own->textures[i] = script_make_texture(trace, (uint8_t)below(random, 256));
        own->framebuffers[i] = i ? script_make_target(trace, own->textures[i]) : 0;
    }
    DO(bufferData, INT(GL_ELEMENT_ARRAY_BUFFER), SHORTS(0, 1, 2, 3, 4, 5), INT(GL_STATIC_DRAW));
    if (random->is_webgl2) {
        random_webgl2_set_up(random);
    }
    DO(bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(0));
}

static void change_setting(page *random) {
    reel_value capability = ONE_OF(GL_BLEND, GL_DEPTH_TEST, GL_STENCIL_TEST, GL_SCISSOR_TEST, GL_CULL_FACE);
    reel_value face = ONE_OF(GL_FRONT, GL_BACK, GL_FRONT_AND_BACK);
    reel_record *choices[] = {
        RECORD(enable, capability),
        RECORD(disable, capability),
        RECORD(disable, capability),
        RECORD(blendFunc, ONE_OF(GL_ONE, GL_SRC_ALPHA, GL_CONSTANT_COLOR),
               ONE_OF(GL_ZERO, GL_ONE, GL_SRC_COLOR)),
        RECORD(blendEquation, ONE_OF(GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_ZERO)),
        RECORD(blendColor, FRACTION(), FRACTION(), FRACTION(), FRACTION()),
        RECORD(clearColor, FRACTION(), FRACTION(), FRACTION(), FRACTION()),
        RECORD(clearDepth, FRACTION()),
        RECORD(clearStencil, BELOW(3)),
        RECORD(colorMask, MOSTLY(), BOOL(true), BOOL(true), MOSTLY()),
        RECORD(depthMask, MOSTLY()),
        RECORD(depthFunc, ONE_OF(GL_LESS, GL_GEQUAL, GL_ALWAYS)),
        RECORD(depthRange, FRACTION(), NUMBER(1)),
        RECORD(cullFace, face),
        RECORD(frontFace, ONE_OF(GL_CW, GL_CCW)),
        RECORD(scissor, BELOW(2), BELOW(2), ONE_OF(4, SIDE), ONE_OF(4, SIDE)),
        RECORD(viewport, INT(0), INT(0), ONE_OF(5, SIDE, SIDE), INT(SIDE)),
        RECORD(stencilFunc, ONE_OF(GL_ALWAYS, GL_EQUAL, GL_LESS), BELOW(3), INT(255)),
        RECORD(stencilOpSeparate, face, INT(GL_KEEP), INT(GL_INVERT), ONE_OF(GL_INCR, GL_REPLACE)),
        RECORD(stencilMask, ONE_OF(1, 255, 255)),
        RECORD(pixelStorei, ONE_OF(GL_UNPACK_FLIP_Y_WEBGL, GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL), BELOW(2)),
    };
    script_add(&random->trace, choices[below(random, COUNT_OF(choices))]);
}

static void change_binding(page *random) {
    reel_record *choices[] = {
        RECORD(activeTexture, ONE_OF(GL_TEXTURE0, GL_TEXTURE1)),
        RECORD(bindTexture, INT(GL_TEXTURE_2D), OBJECT(ANY(textures))),
        RECORD(bindTexture, ONE_OF(GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP), OBJECT(ANY(textures))),
        RECORD(bindBuffer, INT(GL_ARRAY_BUFFER), OBJECT(ANY(buffers))),
        RECORD(bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(ANY(framebuffers))),
        RECORD(bindFramebuffer, INT(GL_FRAMEBUFFER), OBJECT(0)),
        RECORD(bindVertexArrayOES, OBJECT(ANY(arrays))),
        RECORD(useProgram, OBJECT(ANY(programs).id)),
        RECORD(vertexAttribPointer, BELOW(2), INT(2), INT(GL_FLOAT), BOOL(false), INT(0), ONE_OF(0, 0, 8)),
        RECORD(enableVertexAttribArray, ONE_OF(0, 0, 0, 1)),
        RECORD(disableVertexAttribArray, ONE_OF(0, 1, 1, 1)),
        RECORD(vertexAttribDivisorANGLE, INT(1), BELOW(2)),
        RECORD(framebufferTexture2D, INT(GL_FRAMEBUFFER), INT(GL_COLOR_ATTACHMENT0), INT(GL_TEXTURE_2D),
               OBJECT(ANY(textures)), INT(0)),
        RECORD(framebufferRenderbuffer, INT(GL_FRAMEBUFFER), INT(GL_DEPTH_STENCIL_ATTACHMENT),
               INT(GL_RENDERBUFFER), OBJECT(below(random, 3) ? random->own->depth_stencil : 0)),
    };
    script_add(&random->trace, choices[below(random, COUNT_OF(choices))]);
}

static void change_data(page *random) {
    uint8_t texels[SIDE * SIDE * 4];
    for (size_t i = 0; i < sizeof texels; i++) {
        texels[i] = (uint8_t)below(random, 256);
    }
    reel_value pixels = value_bytes(REEL_TYPE_UINT8, texels, sizeof texels);
    reel_value target = INT(GL_TEXTURE_2D);
    float corner = (float)below(random, 5) - 1;
    reel_record *choices[] = {
        RECORD(bufferSubData, INT(GL_ARRAY_BUFFER), ONE_OF(8, 12, 16, 32), FLOATS(corner)),
        RECORD(bufferSubData, INT(GL_ARRAY_BUFFER), ONE_OF(8, 16, 32, 40), FLOATS(corner, -1, -1, 3)),
        RECORD(bufferData, INT(GL_ARRAY_BUFFER), FLOATS(-1, -1, 3, -1, -1, 3, corner, 0, 1, 1, 0, 1, 0, 0),
               INT(GL_STREAM_DRAW)),
        RECORD(bufferSubData, INT(GL_ELEMENT_ARRAY_BUFFER), ONE_OF(0, 2, 6), SHORTS(below(random, 6))),
        RECORD(texImage2D, target, ONE_OF(0, 0, 0, 1), INT(GL_RGBA), ONE_OF(4, SIDE, SIDE), INT(SIDE), INT(0),
               INT(GL_RGBA), INT(GL_UNSIGNED_BYTE), pixels),
        RECORD(texSubImage2D, target, INT(0), ONE_OF(0, 2, 4), ONE_OF(0, 4), ONE_OF(2, 4, SIDE),
               ONE_OF(4, SIDE), INT(GL_RGBA), INT(GL_UNSIGNED_BYTE), pixels),
        RECORD(copyTexSubImage2D, target, INT(0), ONE_OF(0, 4), INT(0), ONE_OF(0, 6), INT(0), INT(4),
               INT(SIDE)),
        RECORD(copyTexImage2D, target, INT(0), INT(GL_RGBA), BELOW(2), INT(0), INT(SIDE), INT(SIDE), INT(0)),
        RECORD(generateMipmap, target),
        RECORD(texParameteri, target, INT(GL_TEXTURE_MIN_FILTER),
               ONE_OF(GL_LINEAR, GL_NEAREST_MIPMAP_NEAREST)),
        RECORD(texParameteri, target, INT(GL_TEXTURE_WRAP_S), ONE_OF(GL_REPEAT, GL_CLAMP_TO_EDGE)),
    };
    script_add(&random->trace, choices[below(random, COUNT_OF(choices))]);
}

static void change_uniform(page *random) {
    const script_program *program = &ANY(programs);
    float shade = (float)below(random, 9) / 8;
    reel_record *choices[] = {
        RECORD(uniform4f, OBJECT(program->colors[below(random, 2)]), FRACTION(), FRACTION(), FRACTION(),
               FRACTION()),
        RECORD(uniform4fv, OBJECT(program->colors[below(random, 2)]),
               FLOATS(shade, 0, 1, 0.5f, 0, shade, 0, 0)),
        RECORD(uniform1i, OBJECT(program->samplers[below(random, 2)]), BELOW(3)),
    };
    if (below(random, 4)) {
        DO(useProgram, OBJECT(program->id));
    }
    script_add(&random->trace, choices[below(random, COUNT_OF(choices))]);
}

static void draw(page *random) {
    reel_record *choices[] = {
        RECORD(drawArrays, INT(GL_TRIANGLES), INT(0), INT(3)),
        RECORD(drawArrays, INT(GL_TRIANGLES), ONE_OF(0, 3), INT(3)),
        RECORD(drawElements, INT(GL_TRIANGLES), INT(3), INT(GL_UNSIGNED_SHORT), ONE_OF(0, 6)),
        RECORD(drawArraysInstancedANGLE, INT(GL_TRIANGLES), INT(3), INT(3), INT(2)),
        RECORD(clear, INT(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT)),
        RECORD(clear, ONE_OF(GL_COLOR_BUFFER_BIT, GL_DEPTH_BUFFER_BIT, GL_STENCIL_BUFFER_BIT)),
    };
    script_add(&random->trace, choices[below(random, COUNT_OF(choices))]);
}

static void ask(page *random) {
    uint8_t pixels[SIDE * SIDE * 4] = {0};
    const script_program *program = &ANY(programs);
    reel_record *choices[] = {
        RECORD_GIVING(INT(0), getError),
        RECORD_GIVING(INT(0), getError),
        RECORD(readPixels, INT(0), INT(0), INT(SIDE), INT(SIDE), INT(GL_RGBA), INT(GL_UNSIGNED_BYTE),
               value_bytes(REEL_TYPE_UINT8, pixels, sizeof pixels)),
        RECORD(getParameter,
               ONE_OF(GL_VIEWPORT, GL_CURRENT_PROGRAM, GL_TEXTURE_BINDING_2D, GL_ARRAY_BUFFER_BINDING,
                      GL_ELEMENT_ARRAY_BUFFER_BINDING, GL_FRAMEBUFFER_BINDING, GL_BLEND_COLOR)),
        RECORD_GIVING(INT(0), checkFramebufferStatus, INT(GL_FRAMEBUFFER)),
        RECORD(getVertexAttrib, BELOW(2), INT(GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING)),
        RECORD(getTexParameter, INT(GL_TEXTURE_2D), INT(GL_TEXTURE_MIN_FILTER)),
        RECORD(getBufferParameter, INT(GL_ARRAY_BUFFER), INT(GL_BUFFER_SIZE)),
        RECORD(getUniform, OBJECT(program->id), OBJECT(program->colors[1])),
        RECORD(getProgramParameter, OBJECT(program->id),
               ONE_OF(GL_LINK_STATUS, GL_ATTACHED_SHADERS, GL_DELETE_STATUS)),
        RECORD(getShaderParameter, OBJECT(program->shaders[0]), INT(GL_DELETE_STATUS)),
        RECORD(getQueryEXT, INT(GL_TIME_ELAPSED_EXT), INT(GL_CURRENT_QUERY_EXT)),
        RECORD_GIVING(BOOL(false), isTexture, OBJECT(ANY(textures))),
        RECORD_GIVING(BOOL(false), isShader, OBJECT(program->shaders[0])),
        RECORD(beginQueryEXT, INT(GL_TIME_ELAPSED_EXT), OBJECT(random->own->timer)),
        RECORD(endQueryEXT, INT(GL_TIME_ELAPSED_EXT)),
    };
    script_add(&random->trace, choices[below(random, COUNT_OF(choices))]);
}

static void delete_or_replace(page *random) {
    script *trace = &random->trace;
    context_objects *own = random->own;
    uint32_t place = 1 + below(random, POOL - 1);
    bool is_replaced = below(random, 4);
    script_program *program = &ANY(programs);
    switch (below(random, 9)) {
    case 0:
        DO(deleteTexture, OBJECT(own->textures[place]));
        own->textures[place] =
            is_replaced ? script_make_texture(trace, (uint8_t)place) : own->textures[place];
        break;
    case 1:
        DO(deleteBuffer, OBJECT(own->buffers[place]));
        own->buffers[place] = is_replaced ? script_make_triangles(trace) : own->buffers[place];
        break;
    case 2:
        DO(deleteFramebuffer, OBJECT(own->framebuffers[place]));
        own->framebuffers[place] =
            is_replaced ? script_make_target(trace, ANY(textures)) : own->framebuffers[place];
        break;
    case 3:
        DO(deleteVertexArrayOES, OBJECT(own->arrays[place]));
        own->arrays[place] = is_replaced ? CREATE(trace, createVertexArrayOES) : own->arrays[place];
        break;
    case 4:
        DO(deleteProgram, OBJECT(program->id));
        *program = is_replaced ? script_make_program(trace, below(random, 2)) : *program;
        break;
    case 5:
        DO(deleteShader, OBJECT(program->shaders[0]));
        break;
    case 6:
        DO(detachShader, OBJECT(program->id), OBJECT(program->shaders[0]));
        program->shaders[0] = ANY(programs).shaders[0];
        DO(attachShader, OBJECT(program->id), OBJECT(program->shaders[0]));
        break;
    default:
        DO(bindAttribLocation, OBJECT(program->id), ONE_OF(0, 0, 1), STRING("corner"));
        DO(linkProgram, OBJECT(program->id));
        if (is_replaced) {
            script_find_uniforms(trace, program);
        }
    }
}

static void change_context(page *random) {
    uint32_t choice = below(random, 12);
    if (choice == 0) {
        DO(loseContext);
        draw(random);
        ask(random);
        DO(restoreContext);
        DO(contextRestored, INT(SIDE), INT(SIDE));
        set_up(random);
    } else if (choice < 3) {
        DO(resize, ONE_OF(6, SIDE), INT(SIDE));
    } else {
        random->own = &random->contexts[below(random, 2)];
        DO(useContext, OBJECT(random->own->id));
    }
}

static void end_frame(page *random) {
    for (size_t i = 0; i < COUNT_OF(random->contexts); i++) {
        DO(useContext, OBJECT(random->contexts[i].id));
        DO(present, NONE);
    }
    DO(endFrame, INT(random->trace.frames));
    if (!random->contexts[1].is_preserved) {
        DO(discard);
    }
    DO(useContext, OBJECT(random->own->id));
}

const char *write_random_page(uint64_t seed, bool is_webgl2) {
    static void (*const steps[])(page *) = {
        change_setting,
        change_setting,
        change_setting,
        change_binding,
        change_binding,
        change_binding,
        change_binding,
        change_data,
        change_data,
        change_uniform,
        change_uniform,
        draw,
        draw,
        draw,
        draw,
        ask,
        delete_or_replace,
        change_context,
    };
    page *random = &(page){.trace = script_open("random.reel", 0), .seed = seed, .is_webgl2 = is_webgl2};
    for (size_t i = 0; i < COUNT_OF(random->contexts); i++) {
        random->own = &random->contexts[i];
        random->own->is_preserved = i == 0 || seed % 2;
        random->own->id =
            (is_webgl2 ? script_webgl2_context : script_context)(&random->trace, random->own->is_preserved);
        set_up(random);
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int step = 0; step < STEPS_IN_FRAME; step++) {
            bool is_new = is_webgl2 && below(random, 2);
            (is_new ? random_webgl2_step : steps[below(random, COUNT_OF(steps))])(random);
        }
        end_frame(random);
    }
    script_close(&random->trace);
    return random->trace.path;
}
