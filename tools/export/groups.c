/*
 * State groups, and the status of the commands that set them. A group is judged at each call that shows it:
 * of the commands that set a parameter since the last one, all but the last are redundant, and the last is
 * redundant, disabled or valid by its outcome. A command keeps the best status that any parameter gives it.
 */
#include "export/writer.h"

#include <inttypes.h>
#include <string.h>

#define GROUP(name) (1u << SPECTOR_##name)

static const char status_room[] = "0                                           ";

typedef struct setter {
    uint64_t offset; /* Of its status in the file. */
    uint64_t id;
    uint64_t consumer;
    spector_status status;
} setter;

static bool is_shown(const spector_writer *writer, const spector_parameter *parameter) {
    return !parameter->is_webgl2 || webgl_is_2(writer->context);
}

/* A bit for each spector_group that is shown with the call. */
static uint32_t call_groups(const reel_function *function) {
    bool has_overloads = function->flags & (REEL_FLAG_UPLOAD | REEL_FLAG_READS);
    switch (has_overloads ? api_function_by_name(function->name)->opcode : function->opcode) {
    case REEL_OP_readPixels:
    case REEL_OP_texImage2D:
    case REEL_OP_texSubImage2D:
        return GROUP(ALIGNMENT);
    case REEL_OP_generateMipmap:
        return GROUP(MIPMAP_HINT);
    case REEL_OP_clear:
        return GROUP(CLEAR) | GROUP(SCISSOR);
    default:
        return function->flags & REEL_FLAG_DRAW
                   ? (GROUP(GROUP_COUNT) - 1) & ~(GROUP(ALIGNMENT) | GROUP(CLEAR) | GROUP(MIPMAP_HINT))
                   : 0;
    }
}

/* Spector gives no status to viewport, to the stencil functions, to most of pixelStorei, or to the second
 * switch of a group. */
static bool is_judged(const spector_parameter *parameter) {
    if (parameter->group == SPECTOR_STENCIL || parameter->group == SPECTOR_ALIGNMENT) {
        return parameter->gl_name == GL_STENCIL_TEST || parameter->gl_name == GL_PACK_ALIGNMENT;
    }
    return parameter->gl_name != GL_VIEWPORT && parameter->gl_name != GL_RASTERIZER_DISCARD &&
           parameter->gl_name != GL_SAMPLE_ALPHA_TO_COVERAGE;
}

void writer_status(spector_writer *writer, const reel_record *call) {
    size_t index = BYTES_COUNT(&writer->setters, setter);
    bool sets = false;
    if ((call->function->flags & (REEL_FLAG_STATE | REEL_FLAG_UNIFORM)) == REEL_FLAG_STATE) {
        for (size_t i = 0; i < SPECTOR_PARAMETER_COUNT; i++) {
            if (spector_setter_of(call, &spector_parameters[i]) && is_judged(&spector_parameters[i]) &&
                is_shown(writer, &spector_parameters[i])) {
                sets = true;
                writer->out_of_memory |= !bytes_append(&writer->waiting[i], &index, sizeof index);
            }
        }
    }
    if (!sets) {
        json_integer(&writer->json, "status",
                     call->function->opcode == REEL_OP_lineWidth ? SPECTOR_DEPRECATED : SPECTOR_UNKNOWN);
        return;
    }
    json_raw(&writer->json, "status", status_room, strlen(status_room));
    uint64_t end = (uint64_t)ftello(writer->json.stream) + writer->json.text.size;
    setter added = {end - strlen(status_room), writer->command_count, .status = SPECTOR_UNUSED};
    writer->out_of_memory |= !bytes_append(&writer->setters, &added, sizeof added);
}

static bool has_effect(const spector_parameter *parameter, const reel_record *call,
                       const spector_state *state) {
    static const uint32_t switches[SPECTOR_GROUP_COUNT] = {
        [SPECTOR_BLEND] = GL_BLEND,
        [SPECTOR_CULL] = GL_CULL_FACE,
        [SPECTOR_DEPTH] = GL_DEPTH_TEST,
        [SPECTOR_POLYGON_OFFSET] = GL_POLYGON_OFFSET_FILL,
        [SPECTOR_SCISSOR] = GL_SCISSOR_TEST,
        [SPECTOR_STENCIL] = GL_STENCIL_TEST,
        [SPECTOR_COVERAGE] = GL_SAMPLE_COVERAGE,
    };
    switch (parameter->gl_name) {
    case GL_COLOR_CLEAR_VALUE:
        return call->args[0].integer & GL_COLOR_BUFFER_BIT;
    case GL_DEPTH_CLEAR_VALUE:
        return call->args[0].integer & GL_DEPTH_BUFFER_BIT;
    case GL_STENCIL_CLEAR_VALUE:
        return call->args[0].integer & GL_STENCIL_BUFFER_BIT;
    case GL_DITHER:
        return *spector_state_get(state, GL_DITHER) != 0;
    default:
        return !switches[parameter->group] || *spector_state_get(state, switches[parameter->group]) != 0;
    }
}

static setter *waiting_setter(const spector_writer *writer, size_t parameter, size_t index) {
    return &BYTES_ITEMS(&writer->setters, setter)[BYTES_ITEMS(&writer->waiting[parameter], size_t)[index]];
}

static size_t waiting_count(const spector_writer *writer, size_t parameter) {
    return writer->out_of_memory ? 0 : BYTES_COUNT(&writer->waiting[parameter], size_t);
}

static void judge(spector_writer *writer, size_t parameter, const reel_record *call,
                  const spector_state *state) {
    size_t count = waiting_count(writer, parameter);
    for (size_t i = 0; i < count; i++) {
        spector_status status = SPECTOR_REDUNDANT;
        if (i + 1 == count && !spector_state_same(state, &writer->previous, parameter)) {
            status =
                has_effect(&spector_parameters[parameter], call, state) ? SPECTOR_VALID : SPECTOR_DISABLED;
        }
        setter *judged = waiting_setter(writer, parameter, i);
        judged->consumer = writer->command_count;
        judged->status = status > judged->status ? status : judged->status;
    }
}

static void write_ids(spector_writer *writer, size_t first, size_t end, spector_status status,
                      const char *key) {
    bool has_any = false;
    for (size_t parameter = first; parameter < end; parameter++) {
        for (size_t i = 0; i < waiting_count(writer, parameter); i++) {
            const setter *each = waiting_setter(writer, parameter, i);
            if (each->status == status && !has_any) {
                has_any = true;
                json_begin_array(&writer->json, key);
            }
            if (each->status == status) {
                json_integer(&writer->json, NULL, (int64_t)each->id);
            }
        }
    }
    if (has_any) {
        json_end_array(&writer->json);
    }
}

static void write_parameter(spector_writer *writer, const spector_parameter *parameter,
                            const double *values) {
    json_writer *json = &writer->json;
    const char *name = spector_parameter_key(parameter, webgl_is_2(writer->context));
    const char *key = parameter->row->count > 1 ? NULL : name;
    if (!key) {
        json_begin_array(json, name);
    }
    for (uint32_t i = 0; i < parameter->row->count; i++) {
        if (parameter->form == SPECTOR_BOOL) {
            json_bool(json, key, values[i] != 0);
        } else if (parameter->gl_name == GL_UNPACK_COLORSPACE_CONVERSION_WEBGL && values[i] == GL_NONE) {
            json_string(json, key, "0"); /* As Spector spells it. */
        } else if (parameter->form == SPECTOR_NAME) {
            writer_constant(writer, key, (uint32_t)values[i], REEL_GROUP_BLEND);
        } else if (parameter->form == SPECTOR_MASK) {
            writer->scratch.size = 0;
            writer_append_mask(&writer->scratch, (int64_t)values[i]);
            json_text(json, key, writer->scratch.data, writer->scratch.size);
        } else if ((float)values[i] == values[i]) {
            writer_float(writer, key, (float)values[i]);
        } else {
            json_number(json, key, values[i]);
        }
    }
    if (!key) {
        json_end_array(json);
    }
}

static void read_parameter(webgl_context *context, const spector_parameter *parameter, double *values) {
    /* Spector would have enabled the extension that this hint needs. */
    if (parameter->gl_name == GL_FRAGMENT_SHADER_DERIVATIVE_HINT_OES) {
        values[0] = context->settings.derivative_hint;
    } else if (webgl_get_parameter(context, parameter->gl_name)) {
        const reel_value *answer = &context->session->effect.result;
        values[0] = answer->type == REEL_TYPE_NUMBER ? answer->number : (double)answer->integer;
        for (size_t i = 0; parameter->row->count > 1 && i < parameter->row->count; i++) {
            values[i] = api_element(answer, i);
        }
    }
}

static void write_group(spector_writer *writer, size_t first, size_t end, const reel_record *call) {
    spector_group group = spector_parameters[first].group;
    for (size_t parameter = first; parameter < end; parameter++) {
        if (is_shown(writer, &spector_parameters[parameter])) {
            read_parameter(writer->context, &spector_parameters[parameter], writer->state.values[parameter]);
        }
    }
    json_begin_object(&writer->json, spector_group_names[group]);
    for (size_t parameter = first; parameter < end; parameter++) {
        if (is_shown(writer, &spector_parameters[parameter])) {
            write_parameter(writer, &spector_parameters[parameter], writer->state.values[parameter]);
        }
        if (call) {
            judge(writer, parameter, call, &writer->state);
        }
    }
    if (group == SPECTOR_STENCIL) {
        char bits[16];
        snprintf(bits, sizeof bits, "%" PRIu32, webgl_framebuffer_bits(writer->context, WEBGL_STENCIL));
        json_string(&writer->json, "STENCIL_BITS", bits);
    }
    if (call) {
        write_ids(writer, first, end, SPECTOR_DISABLED, "disabledCommandIds");
        write_ids(writer, first, end, SPECTOR_REDUNDANT, "redundantCommandIds");
        write_ids(writer, first, end, SPECTOR_VALID, "validCommandIds");
    }
    json_end_object(&writer->json);
    for (size_t parameter = first; parameter < end; parameter++) {
        writer->waiting[parameter].size = 0;
        memcpy(writer->previous.values[parameter], writer->state.values[parameter],
               sizeof *writer->previous.values);
    }
}

void writer_groups(spector_writer *writer, const reel_record *call) {
    uint32_t groups = call ? call_groups(call->function) : UINT32_MAX;
    for (size_t first = 0, end = 0; groups && first < SPECTOR_PARAMETER_COUNT; first = end) {
        while (end < SPECTOR_PARAMETER_COUNT &&
               spector_parameters[end].group == spector_parameters[first].group) {
            end++;
        }
        if (groups >> spector_parameters[first].group & 1) {
            write_group(writer, first, end, call);
        }
    }
}

bool writer_fill_in_statuses(spector_writer *writer) {
    FILE *stream = writer->json.stream;
    for (size_t i = 0; i < BYTES_COUNT(&writer->setters, setter); i++) {
        const setter *each = &BYTES_ITEMS(&writer->setters, setter)[i];
        if (fseeko(stream, (off_t)each->offset, SEEK_SET) != 0) {
            return false;
        }
        fprintf(stream, "%d", each->status);
        if (each->status != SPECTOR_UNUSED) {
            fprintf(stream, ", \"consumeCommandId\": %" PRIu64, each->consumer);
        }
    }
    return fseeko(stream, 0, SEEK_END) == 0 && !ferror(stream);
}
