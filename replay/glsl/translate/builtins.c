/*
 * The built-in variables. Where the driver's own will not do, because it has another precision, size or name,
 * the shader works on a highp stand-in, "webgl_X" for "gl_X", which main copies from or to the real one.
 */
#include "glsl/translate/writer.h"

static const glsl_variable *secondary_output(const glsl_shader *shader) {
    const glsl_variable *color = glsl_active_builtin(shader, GLSL_SECONDARY_FRAG_COLOR);
    return color ? color : glsl_active_builtin(shader, GLSL_SECONDARY_FRAG_DATA);
}

static bool targets_300(const glsl_writer *writer) {
    return writer->options.target == GLSL_TARGET_300_ES;
}

static bool clips_points(const glsl_writer *writer) {
    return writer->options.clips_points && glsl_active_builtin(writer->shader, GLSL_POINT_SIZE);
}

static uint32_t color_count(const glsl_writer *writer) {
    return glsl_native_color_count(writer->shader, writer->options.max_draw_buffers);
}

static bool has_stand_in(const glsl_writer *writer, glsl_builtin_variable builtin) {
    bool promotes = writer->options.promote_to_highp;
    switch (builtin) {
    case GLSL_POINT_SIZE:
    case GLSL_FRAG_COORD:
        return promotes && writer->shader->version == 100;
    case GLSL_POINT_COORD:
    case GLSL_SAMPLE_POSITION:
        return promotes;
    case GLSL_FRAG_COLOR:
        return promotes || targets_300(writer);
    case GLSL_FRAG_DATA:
        return promotes || targets_300(writer) || writer->shader->frag_data_is_dynamic ||
               (uint64_t)writer->shader->frag_data_mask >> color_count(writer);
    case GLSL_SECONDARY_FRAG_COLOR:
    case GLSL_SECONDARY_FRAG_DATA:
        return true;
    default:
        return false;
    }
}

static void write_native_color(const glsl_writer *writer, bytes *out, uint32_t index) {
    if (targets_300(writer)) {
        bytes_printf(out, "webgl_Output%u", index);
    } else if (color_count(writer) > 1 || glsl_active_builtin(writer->shader, GLSL_FRAG_DATA)) {
        bytes_printf(out, "gl_FragData[%u]", index);
    } else {
        bytes_puts(out, "gl_FragColor");
    }
}

/* Ends an assignment with the colour that `variable` has for this draw buffer. */
static void write_color_source(glsl_writer *writer, const glsl_variable *variable, uint32_t index) {
    bytes_puts(&writer->line, " = ");
    glsl_write_builtin_name(writer, &writer->line, variable);
    if (variable->type.array_size) {
        bytes_printf(&writer->line, "[%u]", index);
    }
    glsl_write_line(writer, ";");
}

static void declare_builtin(glsl_writer *writer, const glsl_variable *variable) {
    bool is_replaced = has_stand_in(writer, variable->builtin);
    if (variable->builtin == GLSL_DRAW_ID) {
        glsl_write_line(writer, "uniform highp int " GLSL_NATIVE_DRAW_ID ";");
    } else if (variable->builtin == GLSL_CLIP_DISTANCE || variable->builtin == GLSL_CULL_DISTANCE) {
        bytes_puts(&writer->line, writer->shader->stage == REEL_VERTEX ? "out " : "in ");
        glsl_write_declarator(writer, variable);
        glsl_write_line(writer, ";");
    } else if (is_replaced) {
        glsl_variable stand_in = *variable;
        stand_in.type.precision = GLSL_HIGHP;
        glsl_write_declarator(writer, &stand_in);
        glsl_write_line(writer, ";");
    }
    bool is_plain_color = variable->builtin == GLSL_FRAG_COLOR && !is_replaced && color_count(writer) == 1;
    if (variable->is_invariant && (writer->shader->stage == REEL_VERTEX || is_plain_color)) {
        glsl_write_line(writer, "invariant %s;", variable->name);
    }
}

uint32_t glsl_native_color_count(const glsl_shader *shader, int max_draw_buffers) {
    uint32_t count = shader->version == 100 ? (uint32_t)__builtin_popcount(shader->color_output_mask) : 0;
    if (secondary_output(shader) && count > 1) {
        return 1; /* A second source colour goes with one draw buffer. */
    }
    return max_draw_buffers > 0 && count > (uint32_t)max_draw_buffers ? (uint32_t)max_draw_buffers : count;
}

void glsl_write_builtin_name(const glsl_writer *writer, bytes *out, const glsl_variable *variable) {
    if (variable->builtin == GLSL_DRAW_ID) {
        bytes_puts(out, GLSL_NATIVE_DRAW_ID);
    } else if (has_stand_in(writer, variable->builtin)) {
        bytes_printf(out, "web%s", variable->name);
    } else if (variable->builtin == GLSL_FRAG_COLOR) {
        write_native_color(writer, out, 0);
    } else if (variable->builtin == GLSL_FRAG_DEPTH && targets_300(writer)) {
        bytes_puts(out, "gl_FragDepth");
    } else {
        bytes_puts(out, variable->name);
    }
}

void glsl_declare_builtins(glsl_writer *writer) {
    for (int i = 0; i < GLSL_BUILTIN_VARIABLE_COUNT; i++) {
        if (glsl_active_builtin(writer->shader, i)) {
            declare_builtin(writer, writer->shader->builtins[i]);
        }
    }
    if (clips_points(writer)) {
        glsl_write_line(writer, "uniform bool " GLSL_NATIVE_DRAWS_POINTS ";");
    }
    if (!targets_300(writer)) {
        return;
    }
    for (uint32_t i = 0; i < color_count(writer); i++) {
        glsl_write_line(writer, "layout(location = %u) out highp vec4 webgl_Output%u;", i, i);
    }
    if (secondary_output(writer->shader)) {
        glsl_write_line(writer, "layout(location = 0, index = 1) out highp vec4 webgl_SecondaryOutput;");
    }
}

void glsl_write_builtin_prologue(glsl_writer *writer) {
    if (writer->shader->stage == REEL_VERTEX && !glsl_active_builtin(writer->shader, GLSL_POSITION)) {
        glsl_write_line(writer, "gl_Position = vec4(0);");
    }
    for (int i = 0; i < GLSL_BUILTIN_VARIABLE_COUNT; i++) {
        const glsl_variable *variable = glsl_active_builtin(writer->shader, i);
        if (!variable) {
            continue;
        }
        if (i == GLSL_FRAG_DATA && !has_stand_in(writer, i)) {
            for (uint32_t index = 0; index < color_count(writer); index++) {
                glsl_write_line(writer, "gl_FragData[%u] = vec4(0);", index);
            }
        } else if (variable->storage == GLSL_BUILTIN_OUTPUT) {
            glsl_zero_variable(writer, variable);
        } else if (has_stand_in(writer, i)) {
            glsl_write_line(writer, "web%s = %s;", variable->name, variable->name);
        }
    }
}

void glsl_write_builtin_epilogue(glsl_writer *writer) {
    const glsl_shader *shader = writer->shader;
    if (glsl_active_builtin(shader, GLSL_POINT_SIZE) && has_stand_in(writer, GLSL_POINT_SIZE)) {
        glsl_write_line(writer, "gl_PointSize = webgl_PointSize;");
    }
    if (glsl_active_builtin(shader, GLSL_POINT_SIZE) && writer->options.max_point_size) {
        glsl_write_line(writer, "gl_PointSize = min(gl_PointSize, %d.0);", writer->options.max_point_size);
    }
    if (clips_points(writer)) {
        glsl_write_line(writer, "if (" GLSL_NATIVE_DRAWS_POINTS
                                " && max(abs(gl_Position.x), abs(gl_Position.y)) > gl_Position.w)");
        glsl_write_line(writer, "    gl_Position = vec4(2, 2, 2, 1);");
    }
    const glsl_variable *data = glsl_active_builtin(shader, GLSL_FRAG_DATA);
    const glsl_variable *primary = data ? data : glsl_active_builtin(shader, GLSL_FRAG_COLOR);
    for (uint32_t i = 0; primary && i < color_count(writer); i++) {
        if (has_stand_in(writer, primary->builtin) || (!data && i > 0)) {
            write_native_color(writer, &writer->line, i);
            write_color_source(writer, primary, i);
        }
    }
    const glsl_variable *secondary = secondary_output(shader);
    if (secondary) {
        const char *name_in_100 = secondary->type.array_size ? "gl_SecondaryFragDataEXT[0]" : secondary->name;
        bytes_puts(&writer->line, targets_300(writer) ? "webgl_SecondaryOutput" : name_in_100);
        write_color_source(writer, secondary, 0);
    }
}
