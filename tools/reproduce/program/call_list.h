/* Every function of the back end's table, by how it is written. The kinds are those of arguments.h. */
#ifndef PROGRAM_CALL_LIST_H
#define PROGRAM_CALL_LIST_H

// clang-format off
/* The name, and the kind of each argument. */
#define PLAIN_CALLS(X) \
    X(ActiveTexture, UNIT) \
    X(AttachShader, PROGRAM, SHADER) \
    X(BeginQuery, ENUM, QUERY) \
    X(BeginTransformFeedback, PRIMITIVE) \
    X(BindAttribLocation, PROGRAM, UINT, NAME) \
    X(BindBuffer, ENUM, BUFFER) \
    X(BindBufferBase, ENUM, UINT, BUFFER) \
    X(BindBufferRange, ENUM, UINT, BUFFER, POSITION, SIZE) \
    X(BindFramebuffer, ENUM, FRAMEBUFFER) \
    X(BindRenderbuffer, ENUM, RENDERBUFFER) \
    X(BindSampler, UINT, SAMPLER) \
    X(BindTexture, ENUM, TEXTURE) \
    X(BindVertexArray, VERTEX_ARRAY) \
    X(BlendColor, FLOAT, FLOAT, FLOAT, FLOAT) \
    X(BlendEquationSeparate, ENUM, ENUM) \
    X(BlendEquationSeparatei, UINT, ENUM, ENUM) \
    X(BlendFuncSeparate, FACTOR, FACTOR, FACTOR, FACTOR) \
    X(BlendFuncSeparatei, UINT, FACTOR, FACTOR, FACTOR, FACTOR) \
    X(BlitFramebuffer, INT, INT, INT, INT, INT, INT, INT, INT, BUFFER_BITS, ENUM) \
    X(BufferData, ENUM, SIZE, DATA, ENUM) \
    X(BufferSubData, ENUM, POSITION, SIZE, DATA) \
    X(Clear, BUFFER_BITS) \
    X(ClearBufferfi, ENUM, INT, FLOAT, INT) \
    X(ClearBufferfv, CLEARED, INT, FLOATS) \
    X(ClearBufferiv, CLEARED, INT, INTS) \
    X(ClearBufferuiv, CLEARED, INT, UINTS) \
    X(ClearColor, FLOAT, FLOAT, FLOAT, FLOAT) \
    X(ClearDepthf, FLOAT) \
    X(ClearStencil, INT) \
    X(ClipControl, ENUM, ENUM) \
    X(ColorMask, BOOL, BOOL, BOOL, BOOL) \
    X(ColorMaski, UINT, BOOL, BOOL, BOOL, BOOL) \
    X(CompileShader, SHADER) \
    X(CompressedTexImage2D, ENUM, INT, ENUM, INT, INT, INT, IMAGE_SIZE, DATA) \
    X(CompressedTexImage3D, ENUM, INT, ENUM, INT, INT, INT, INT, IMAGE_SIZE, DATA) \
    X(CompressedTexSubImage2D, ENUM, INT, INT, INT, INT, INT, ENUM, IMAGE_SIZE, DATA) \
    X(CompressedTexSubImage3D, ENUM, INT, INT, INT, INT, INT, INT, INT, ENUM, IMAGE_SIZE, DATA) \
    X(CopyBufferSubData, ENUM, ENUM, POSITION, POSITION, SIZE) \
    X(CopyTexSubImage2D, ENUM, INT, INT, INT, INT, INT, INT, INT) \
    X(CopyTexSubImage3D, ENUM, INT, INT, INT, INT, INT, INT, INT, INT) \
    X(CullFace, ENUM) \
    X(DeleteProgram, PROGRAM) \
    X(DeleteShader, SHADER) \
    X(DepthFunc, ENUM) \
    X(DepthMask, BOOL) \
    X(DepthRangef, FLOAT, FLOAT) \
    X(Disable, ENUM) \
    X(DisableVertexAttribArray, UINT) \
    X(Disablei, ENUM, UINT) \
    X(DrawArrays, PRIMITIVE, INT, INT) \
    X(DrawArraysInstanced, PRIMITIVE, INT, INT, INT) \
    X(DrawElements, PRIMITIVE, INT, ENUM, OFFSET) \
    X(DrawElementsInstanced, PRIMITIVE, INT, ENUM, OFFSET, INT) \
    X(Enable, ENUM) \
    X(EnableVertexAttribArray, UINT) \
    X(Enablei, ENUM, UINT) \
    X(EndQuery, ENUM) \
    X(FramebufferTexture2D, ENUM, ENUM, ENUM, TEXTURE, INT) \
    X(FramebufferTextureLayer, ENUM, ENUM, TEXTURE, INT, INT) \
    X(FramebufferTextureMultiview, ENUM, ENUM, TEXTURE, INT, INT, INT) \
    X(FrontFace, ENUM) \
    X(GenerateMipmap, ENUM) \
    X(GetQueryObjectui64v, QUERY, ENUM, LONG_ANSWER) \
    X(GetQueryObjectuiv, QUERY, ENUM, ANSWER) \
    X(Hint, ENUM, ENUM) \
    X(LineWidth, FLOAT) \
    X(LinkProgram, PROGRAM) \
    X(PixelStorei, ENUM, INT) \
    X(PolygonMode, ENUM, ENUM) \
    X(PolygonOffset, FLOAT, FLOAT) \
    X(PolygonOffsetClamp, FLOAT, FLOAT, FLOAT) \
    X(QueryCounter, QUERY, ENUM) \
    X(ReadBuffer, ENUM) \
    X(ReadPixels, INT, INT, WIDTH, HEIGHT, FORMAT, TYPE, READ_PIXELS) \
    X(RenderbufferStorage, ENUM, ENUM, INT, INT) \
    X(RenderbufferStorageMultisample, ENUM, INT, ENUM, INT, INT) \
    X(SampleCoverage, FLOAT, BOOL) \
    X(SamplerParameterf, SAMPLER, PARAMETER, FLOAT_SETTING) \
    X(Scissor, INT, INT, INT, INT) \
    X(StencilFuncSeparate, ENUM, ENUM, INT, BITS) \
    X(StencilMaskSeparate, ENUM, BITS) \
    X(StencilOpSeparate, ENUM, FACTOR, FACTOR, FACTOR) \
    X(TexImage2D, ENUM, INT, INTERNAL_FORMAT, WIDTH, HEIGHT, INT, FORMAT, TYPE, PIXELS) \
    X(TexImage3D, ENUM, INT, INTERNAL_FORMAT, WIDTH, HEIGHT, DEPTH, INT, FORMAT, TYPE, PIXELS) \
    X(TexParameterf, ENUM, PARAMETER, FLOAT_SETTING) \
    X(TexParameteri, ENUM, PARAMETER, INT_SETTING) \
    X(TexStorage2D, ENUM, INT, ENUM, INT, INT) \
    X(TexStorage3D, ENUM, INT, ENUM, INT, INT, INT) \
    X(TexSubImage2D, ENUM, INT, INT, INT, WIDTH, HEIGHT, FORMAT, TYPE, PIXELS) \
    X(TexSubImage3D, ENUM, INT, INT, INT, INT, WIDTH, HEIGHT, DEPTH, FORMAT, TYPE, PIXELS) \
    X(TransformFeedbackVaryings, PROGRAM, COUNT, NAMES, ENUM) \
    X(UseProgram, PROGRAM) \
    X(VertexAttrib4fv, UINT, FLOATS) \
    X(VertexAttribDivisor, UINT, UINT) \
    X(VertexAttribI4iv, UINT, INTS) \
    X(VertexAttribI4uiv, UINT, UINTS) \
    X(VertexAttribIPointer, UINT, INT, ENUM, INT, OFFSET) \
    X(VertexAttribPointer, UINT, INT, ENUM, BOOL, INT, OFFSET) \
    X(Viewport, INT, INT, INT, INT)

#define CALLS_WITHOUT_ARGUMENTS(X) X(EndTransformFeedback) X(Finish) X(Flush)

/* The name, the kind of its values, and how many an element has. */
#define VECTOR_UNIFORM_CALLS(X) \
    X(Uniform1fv, FLOATS, 1) X(Uniform2fv, FLOATS, 2) X(Uniform3fv, FLOATS, 3) X(Uniform4fv, FLOATS, 4) \
    X(Uniform1iv, INTS, 1) X(Uniform2iv, INTS, 2) X(Uniform3iv, INTS, 3) X(Uniform4iv, INTS, 4) \
    X(Uniform1uiv, UINTS, 1) X(Uniform2uiv, UINTS, 2) X(Uniform3uiv, UINTS, 3) X(Uniform4uiv, UINTS, 4)

/* The name, the columns and the rows. */
#define MATRIX_UNIFORM_CALLS(X) \
    X(UniformMatrix2fv, 2, 2) X(UniformMatrix2x3fv, 2, 3) X(UniformMatrix2x4fv, 2, 4) \
    X(UniformMatrix3x2fv, 3, 2) X(UniformMatrix3fv, 3, 3) X(UniformMatrix3x4fv, 3, 4) \
    X(UniformMatrix4x2fv, 4, 2) X(UniformMatrix4x3fv, 4, 3) X(UniformMatrix4fv, 4, 4)

/* The name, and the kind of its objects. */
#define GEN_CALLS(X) \
    X(GenBuffers, BUFFER) X(GenFramebuffers, FRAMEBUFFER) X(GenQueries, QUERY) \
    X(GenRenderbuffers, RENDERBUFFER) X(GenSamplers, SAMPLER) X(GenTextures, TEXTURE) \
    X(GenVertexArrays, VERTEX_ARRAY)
#define DELETE_CALLS(X) \
    X(DeleteBuffers, BUFFER) X(DeleteFramebuffers, FRAMEBUFFER) X(DeleteQueries, QUERY) \
    X(DeleteRenderbuffers, RENDERBUFFER) X(DeleteSamplers, SAMPLER) X(DeleteTextures, TEXTURE) \
    X(DeleteVertexArrays, VERTEX_ARRAY)

/* Each has a function of its own in calls.c. */
#define SPECIAL_CALLS(X) \
    X(CheckFramebufferStatus) X(CreateProgram) X(CreateShader) X(DrawBuffers) X(FramebufferRenderbuffer) \
    X(GetError) X(GetProgramiv) X(GetShaderiv) X(GetUniformBlockIndex) X(GetUniformLocation) \
    X(MapBufferRange) X(ShaderSource) X(UniformBlockBinding) X(UnmapBuffer)

/* Questions that change nothing. */
#define UNWRITTEN_CALLS(X) \
    X(GetFloatv) X(GetFramebufferAttachmentParameteriv) X(GetIntegerv) X(GetProgramInfoLog) \
    X(GetShaderInfoLog) X(GetString) X(GetStringi)

#define WRITTEN_CALLS(X) \
    PLAIN_CALLS(X) CALLS_WITHOUT_ARGUMENTS(X) VECTOR_UNIFORM_CALLS(X) MATRIX_UNIFORM_CALLS(X) GEN_CALLS(X) \
    DELETE_CALLS(X) SPECIAL_CALLS(X)

/* EACH(F, A, B) is F(A, a2), F(B, a1): each kind, with a name for its parameter. */
#define EACH_1(F, kind) F(kind, a1)
#define EACH_2(F, kind, ...) F(kind, a2), EACH_1(F, __VA_ARGS__)
#define EACH_3(F, kind, ...) F(kind, a3), EACH_2(F, __VA_ARGS__)
#define EACH_4(F, kind, ...) F(kind, a4), EACH_3(F, __VA_ARGS__)
#define EACH_5(F, kind, ...) F(kind, a5), EACH_4(F, __VA_ARGS__)
#define EACH_6(F, kind, ...) F(kind, a6), EACH_5(F, __VA_ARGS__)
#define EACH_7(F, kind, ...) F(kind, a7), EACH_6(F, __VA_ARGS__)
#define EACH_8(F, kind, ...) F(kind, a8), EACH_7(F, __VA_ARGS__)
#define EACH_9(F, kind, ...) F(kind, a9), EACH_8(F, __VA_ARGS__)
#define EACH_10(F, kind, ...) F(kind, a10), EACH_9(F, __VA_ARGS__)
#define EACH_11(F, kind, ...) F(kind, a11), EACH_10(F, __VA_ARGS__)
#define TWELFTH(a, b, c, d, e, f, g, h, i, j, k, twelfth, ...) twelfth
#define EACH(F, ...) \
    TWELFTH(__VA_ARGS__, EACH_11, EACH_10, EACH_9, EACH_8, EACH_7, EACH_6, EACH_5, EACH_4, EACH_3, EACH_2, \
            EACH_1, none)(F, __VA_ARGS__)
// clang-format on

#endif
