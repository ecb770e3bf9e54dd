#include "bench/support/call_mix.h"

#include "support/records.h"

#include <glreel/trace.h>

#include <math.h>
#include <time.h>

enum {
    CONTEXT = 1,
    VERTEX_SHADER,
    FRAGMENT_SHADER,
    PROGRAM,
    MATRIX,
    COLOUR,
    INDICES,
    FIRST_BUFFER,
    FIRST_TEXTURE = FIRST_BUFFER + CALL_MIX_BUFFERS,
    POSES = FIRST_TEXTURE + CALL_MIX_TEXTURES,
    FIRST_VERTEX_ARRAY,
};

const char *const call_mix_vertex_shaders[2] = {
    "attribute vec3 position;\n"
    "uniform mat4 matrix;\n"
    "void main() { gl_Position = matrix * vec4(position, 1.0); }\n",

    "#version 300 es\n"
    "in vec3 position;\n"
    "layout(std140) uniform Pose { mat4 matrix; };\n"
    "void main() { gl_Position = matrix * vec4(position, 1.0); }\n",
};
const char *const call_mix_fragment_shaders[2] = {
    "precision mediump float;\n"
    "uniform vec4 colour;\n"
    "uniform sampler2D image;\n"
    "void main() { gl_FragColor = colour * texture2D(image, vec2(0.5)); }\n",

    "#version 300 es\n"
    "precision mediump float;\n"
    "uniform vec4 colour;\n"
    "uniform sampler2D image;\n"
    "out vec4 result;\n"
    "void main() { result = colour * texture(image, vec2(0.5)); }\n",
};
const float call_mix_triangle[9] = {0, 0, 0, 0.03F, 0, 0, 0, 0.03F, 0};

/* Each triangle spins, and circles around a place of its own. */
void call_mix_matrix(uint64_t frame, int draw, float matrix[16]) {
    double angle = draw * 0.37 + (double)frame * 0.01;
    float cosine = (float)cos(angle);
    float sine = (float)sin(angle);
    int column = draw % 58;
    int row = draw / 58;
    memset(matrix, 0, 16 * sizeof *matrix);
    matrix[0] = matrix[5] = cosine;
    matrix[1] = sine;
    matrix[4] = -sine;
    matrix[10] = matrix[15] = 1;
    matrix[12] = (float)(column / 32.0 - 0.9 + 0.05 * cosine);
    matrix[13] = (float)(row / 32.0 - 0.9 + 0.05 * sine);
}

void call_mix_colour(int draw, float colour[4]) {
    colour[0] = (float)(draw % 7) / 7;
    colour[1] = (float)(draw % 11) / 11;
    colour[2] = (float)(draw % 13) / 13;
    colour[3] = 1;
}

typedef struct emitter {
    const reel_sink *sink;
    reel_error *error;
    reel_status status;
} emitter;

static void emit(emitter *out, const reel_record *record) {
    if (out->status == REEL_OK) {
        out->status = out->sink->record(out->sink->user, record, out->error);
    }
}

static void emit_shader(emitter *out, uint32_t id, uint32_t type, const char *source) {
    emit(out, RECORD_GIVING(OBJECT(id), createShader, INT(type)));
    emit(out, RECORD(shaderSource, OBJECT(id), STRING(source)));
    emit(out, RECORD(compileShader, OBJECT(id)));
    emit(out, RECORD(attachShader, OBJECT(PROGRAM), OBJECT(id)));
}

static void emit_buffer(emitter *out, uint32_t id, uint32_t target, reel_value data) {
    emit(out, RECORD_GIVING(OBJECT(id), createBuffer));
    emit(out, RECORD(bindBuffer, INT(target), OBJECT(id)));
    emit(out, RECORD(bufferData, INT(target), data, INT(GL_STATIC_DRAW)));
}

static void emit_vertex_buffer(emitter *out, uint32_t index) {
    emit(out, RECORD(bindBuffer, INT(GL_ARRAY_BUFFER), OBJECT(FIRST_BUFFER + index)));
    emit(out, RECORD(vertexAttribPointer, INT(0), INT(3), INT(GL_FLOAT), BOOL(false), INT(0), INT(0)));
}

static void emit_webgl2_objects(emitter *out) {
    for (uint32_t i = 0; i < CALL_MIX_BUFFERS; i++) {
        emit(out, RECORD_GIVING(OBJECT(FIRST_VERTEX_ARRAY + i), createVertexArray));
        emit(out, RECORD(bindVertexArray, OBJECT(FIRST_VERTEX_ARRAY + i)));
        emit(out, RECORD(bindBuffer, INT(GL_ELEMENT_ARRAY_BUFFER), OBJECT(INDICES)));
        emit_vertex_buffer(out, i);
        emit(out, RECORD(enableVertexAttribArray, INT(0)));
    }
    emit(out, RECORD_GIVING(OBJECT(POSES), createBuffer));
    emit(out, RECORD(bindBuffer, INT(GL_UNIFORM_BUFFER), OBJECT(POSES)));
    emit(out, RECORD(bufferData_size, INT(GL_UNIFORM_BUFFER),
                     INT((int64_t)CALL_MIX_DRAWS * CALL_MIX_BLOCK_STRIDE), INT(GL_DYNAMIC_DRAW)));
}

reel_status call_mix_set_up(call_mix_version version, const reel_sink *sink, reel_error *error) {
    emitter out = {sink, error, REEL_OK};
    emit(&out, RECORD(page, JSON("{\"source\":\"shim\",\"title\":\"call mix\"}")));
    const char *info = version == CALL_MIX_WEBGL2
                           ? "{\"version\":2,\"attributes\":{\"antialias\":false,\"depth\":false}}"
                           : "{\"attributes\":{\"antialias\":false,\"depth\":false}}";
    emit(&out, RECORD(createContext, OBJECT(CONTEXT), INT(CALL_MIX_SIDE), INT(CALL_MIX_SIDE), JSON(info)));
    emit(&out, RECORD_GIVING(OBJECT(PROGRAM), createProgram));
    emit_shader(&out, VERTEX_SHADER, GL_VERTEX_SHADER, call_mix_vertex_shaders[version]);
    emit_shader(&out, FRAGMENT_SHADER, GL_FRAGMENT_SHADER, call_mix_fragment_shaders[version]);
    emit(&out, RECORD(bindAttribLocation, OBJECT(PROGRAM), INT(0), STRING("position")));
    emit(&out, RECORD(linkProgram, OBJECT(PROGRAM)));
    emit(&out, RECORD(useProgram, OBJECT(PROGRAM)));
    if (version == CALL_MIX_WEBGL1) {
        emit(&out, RECORD_GIVING(OBJECT(MATRIX), getUniformLocation, OBJECT(PROGRAM), STRING("matrix")));
    }
    emit(&out, RECORD_GIVING(OBJECT(COLOUR), getUniformLocation, OBJECT(PROGRAM), STRING("colour")));
    emit_buffer(&out, INDICES, GL_ELEMENT_ARRAY_BUFFER, SHORTS(0, 1, 2));
    for (uint32_t i = 0; i < CALL_MIX_BUFFERS; i++) {
        emit_buffer(&out, FIRST_BUFFER + i, GL_ARRAY_BUFFER,
                    value_bytes(REEL_TYPE_FLOAT32, call_mix_triangle, sizeof call_mix_triangle));
    }
    for (uint32_t i = 0; i < CALL_MIX_TEXTURES; i++) {
        emit(&out, RECORD_GIVING(OBJECT(FIRST_TEXTURE + i), createTexture));
        emit(&out, RECORD(bindTexture, INT(GL_TEXTURE_2D), OBJECT(FIRST_TEXTURE + i)));
        emit(&out, RECORD(texImage2D, INT(GL_TEXTURE_2D), INT(0), INT(GL_RGBA), INT(1), INT(1), INT(0),
                          INT(GL_RGBA), INT(GL_UNSIGNED_BYTE), BYTES(255, 255, 255, 255)));
    }
    emit(&out, RECORD(enableVertexAttribArray, INT(0)));
    if (version == CALL_MIX_WEBGL2) {
        emit_webgl2_objects(&out);
    }
    return out.status;
}

reel_status call_mix_frame(call_mix_version version, const reel_sink *sink, uint64_t frame,
                           reel_error *error) {
    emitter out = {sink, error, REEL_OK};
    emit(&out, RECORD(clear, INT(GL_COLOR_BUFFER_BIT)));
    for (int draw = 0; draw < CALL_MIX_DRAWS; draw++) {
        float matrix[16];
        float colour[4];
        call_mix_matrix(frame, draw, matrix);
        call_mix_colour(draw, colour);
        reel_value floats = value_bytes(REEL_TYPE_FLOAT32, matrix, sizeof matrix);
        if (version == CALL_MIX_WEBGL2) {
            reel_value offset = INT((int64_t)draw * CALL_MIX_BLOCK_STRIDE);
            emit(&out, RECORD(bufferSubData, INT(GL_UNIFORM_BUFFER), offset, floats));
            emit(&out, RECORD(bindBufferRange, INT(GL_UNIFORM_BUFFER), INT(0), OBJECT(POSES), offset,
                              INT(sizeof matrix)));
        } else {
            emit(&out, RECORD(uniformMatrix4fv, OBJECT(MATRIX), BOOL(false), floats));
        }
        emit(&out, RECORD(uniform4f, OBJECT(COLOUR), NUMBER(colour[0]), NUMBER(colour[1]), NUMBER(colour[2]),
                          NUMBER(colour[3])));
        emit(&out, RECORD(bindTexture, INT(GL_TEXTURE_2D), OBJECT(FIRST_TEXTURE + draw % CALL_MIX_TEXTURES)));
        if (version == CALL_MIX_WEBGL2) {
            emit(&out, RECORD(bindVertexArray, OBJECT(FIRST_VERTEX_ARRAY + draw % CALL_MIX_BUFFERS)));
        } else {
            emit_vertex_buffer(&out, draw % CALL_MIX_BUFFERS);
        }
        emit(&out, RECORD(drawElements, INT(GL_TRIANGLES), INT(3), INT(GL_UNSIGNED_SHORT), INT(0)));
    }
    emit(&out, RECORD(present));
    emit(&out, RECORD(endFrame, INT((int64_t)frame * 16667)));
    return out.status;
}

reel_status call_mix_write(call_mix_version version, const char *path, uint64_t frames, reel_error *error) {
    reel_writer *writer;
    reel_status status =
        reel_writer_open(&(reel_writer_desc){.path = path, .overwrite = true}, &writer, error);
    if (status != REEL_OK) {
        return status;
    }
    reel_sink sink = reel_writer_sink(writer);
    status = call_mix_set_up(version, &sink, error);
    for (uint64_t frame = 0; frame < frames && status == REEL_OK; frame++) {
        status = call_mix_frame(version, &sink, frame, error);
    }
    if (status == REEL_OK) {
        status = reel_writer_finish(writer, NULL, error);
    }
    reel_writer_destroy(writer);
    return status;
}

double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
