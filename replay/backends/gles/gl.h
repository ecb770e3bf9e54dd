/* The GL functions that the back end uses, loaded from whichever driver was chosen. */
#ifndef GLES_GL_H
#define GLES_GL_H

#include <GLES3/gl3.h>

#include <GLES2/gl2ext.h>

#include <stddef.h>

// clang-format off
/* Every driver has these. */
#define GL_FUNCTIONS(X) \
    X(ActiveTexture) X(AttachShader) X(BindAttribLocation) X(BindBuffer) X(BindFramebuffer) \
    X(BindRenderbuffer) X(BindTexture) X(BlendColor) X(BlendEquationSeparate) X(BlendFuncSeparate) \
    X(BufferData) X(BufferSubData) X(CheckFramebufferStatus) X(Clear) X(ClearColor) X(ClearDepthf) \
    X(ClearStencil) X(ColorMask) X(CompileShader) X(CompressedTexImage2D) X(CompressedTexSubImage2D) \
    X(CopyTexSubImage2D) X(CreateProgram) X(CreateShader) X(CullFace) X(DeleteBuffers) \
    X(DeleteFramebuffers) X(DeleteProgram) X(DeleteRenderbuffers) X(DeleteShader) X(DeleteTextures) \
    X(DepthFunc) X(DepthMask) X(DepthRangef) X(Disable) X(DisableVertexAttribArray) X(DrawArrays) \
    X(DrawElements) X(Enable) X(EnableVertexAttribArray) X(Finish) X(Flush) X(FramebufferRenderbuffer) \
    X(FramebufferTexture2D) X(FrontFace) X(GenBuffers) X(GenFramebuffers) X(GenRenderbuffers) \
    X(GenTextures) X(GenerateMipmap) X(GetError) X(GetFloatv) X(GetFramebufferAttachmentParameteriv) \
    X(GetIntegerv) X(GetProgramInfoLog) X(GetProgramiv) X(GetShaderInfoLog) X(GetShaderiv) X(GetString) \
    X(GetUniformLocation) X(Hint) X(LineWidth) X(LinkProgram) X(PixelStorei) X(PolygonOffset) \
    X(ReadPixels) \
    X(RenderbufferStorage) X(SampleCoverage) X(Scissor) X(ShaderSource) X(StencilFuncSeparate) \
    X(StencilMaskSeparate) X(StencilOpSeparate) X(TexImage2D) X(TexParameterf) X(TexParameteri) \
    X(TexSubImage2D) X(Uniform1fv) X(Uniform1iv) X(Uniform2fv) X(Uniform2iv) X(Uniform3fv) X(Uniform3iv) \
    X(Uniform4fv) X(Uniform4iv) X(UniformMatrix2fv) X(UniformMatrix3fv) X(UniformMatrix4fv) X(UseProgram) \
    X(VertexAttrib4fv) X(VertexAttribPointer) X(Viewport)

/* OpenGL ES 3.0 and desktop GL 4.3 have these. In ES 2.0 they are NULL, unless an extension supplies one. */
#define GL_ES3_FUNCTIONS(X) \
    X(BeginQuery) X(BeginTransformFeedback) X(BindBufferBase) X(BindBufferRange) X(BindSampler) \
    X(BindVertexArray) X(BlitFramebuffer) X(ClearBufferfi) X(ClearBufferfv) X(ClearBufferiv) \
    X(ClearBufferuiv) X(CompressedTexImage3D) X(CompressedTexSubImage3D) X(CopyBufferSubData) \
    X(CopyTexSubImage3D) X(DeleteQueries) X(DeleteSamplers) X(DeleteVertexArrays) X(DrawArraysInstanced) \
    X(DrawBuffers) X(DrawElementsInstanced) X(EndQuery) X(EndTransformFeedback) X(FramebufferTextureLayer) \
    X(GenQueries) X(GenSamplers) X(GenVertexArrays) X(GetQueryObjectuiv) X(GetStringi) \
    X(GetUniformBlockIndex) X(MapBufferRange) X(ReadBuffer) X(RenderbufferStorageMultisample) \
    X(SamplerParameterf) X(TexImage3D) X(TexStorage2D) X(TexStorage3D) X(TexSubImage3D) \
    X(TransformFeedbackVaryings) X(Uniform1uiv) X(Uniform2uiv) X(Uniform3uiv) X(Uniform4uiv) \
    X(UniformBlockBinding) X(UniformMatrix2x3fv) X(UniformMatrix2x4fv) X(UniformMatrix3x2fv) \
    X(UniformMatrix3x4fv) X(UniformMatrix4x2fv) X(UniformMatrix4x3fv) X(UnmapBuffer) \
    X(VertexAttribDivisor) X(VertexAttribI4iv) X(VertexAttribI4uiv) X(VertexAttribIPointer)
// clang-format on

typedef struct gl_functions {
#define X(name) __typeof__(gl##name) *(name);
    GL_FUNCTIONS(X)
    GL_ES3_FUNCTIONS(X)
#undef X

    /* NULL where the driver lacks them. */
    PFNGLBLENDEQUATIONSEPARATEIOESPROC BlendEquationSeparatei;
    PFNGLBLENDFUNCSEPARATEIOESPROC BlendFuncSeparatei;
    PFNGLCOLORMASKIOESPROC ColorMaski;
    PFNGLDISABLEIOESPROC Disablei;
    PFNGLENABLEIOESPROC Enablei;
    PFNGLCLIPCONTROLEXTPROC ClipControl;
    PFNGLFRAMEBUFFERTEXTUREMULTIVIEWOVRPROC FramebufferTextureMultiview;
    PFNGLPOLYGONOFFSETCLAMPEXTPROC PolygonOffsetClamp;
    PFNGLPOLYGONMODENVPROC PolygonMode;
    PFNGLQUERYCOUNTEREXTPROC QueryCounter;
    PFNGLGETQUERYOBJECTUI64VEXTPROC GetQueryObjectui64v;
} gl_functions;

/* A function's place in that table. */
#define GL_FUNCTION_INDEX(name) (offsetof(gl_functions, name) / sizeof(void (*)(void)))

enum {
    GL_FUNCTION_COUNT = sizeof(gl_functions) / sizeof(void (*)(void))
};

/* GL takes an offset into a buffer as a pointer. */
static inline const void *gl_offset(uintptr_t offset) {
    return (const void *)offset;
}

#endif
