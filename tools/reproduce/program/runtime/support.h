/* What the frames need beside GL. These files are the same for every trace. */
#ifndef SUPPORT_H
#define SUPPORT_H

#define EGL_NO_X11
#include <EGL/egl.h>
#include <GLES3/gl3.h>

#include <GLES2/gl2ext.h>

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Arrays as arguments. */
#define FLOATS(...) ((const GLfloat[]){__VA_ARGS__})
#define INTS(...) ((const GLint[]){__VA_ARGS__})
#define UINTS(...) ((const GLuint[]){__VA_ARGS__})
#define ENUMS(...) ((const GLenum[]){__VA_ARGS__})
#define NAMES(...) ((const GLchar *const[]){__VA_ARGS__})

/* GL takes an offset into a buffer as a pointer. */
#define OFFSET(bytes) ((const void *)(uintptr_t)(bytes))

/* Each says what is wrong and on which line. The program goes on, and exits with 1 at its end. */
#define CHECK_ERRORS() check_errors(__FILE__, __LINE__)
#define CHECK_FRAMEBUFFER(target) check_framebuffer(target, __FILE__, __LINE__)
#define CHECK_COMPILED(shader) check_compiled(shader, __FILE__, __LINE__)
#define CHECK_LINKED(program) check_linked(program, __FILE__, __LINE__)

/* support.c */

/* Reads the arguments and data.bin, and opens the driver. */
void start(int argc, char **argv, int es_version, size_t data_size);

/* Gives the exit status. */
int finish(void);

/* Ends the program with this message. */
_Noreturn void fail(const char *format, ...);

void check_errors(const char *file, int line);
void check_framebuffer(GLenum target, const char *file, int line);
void check_compiled(GLuint shader, const char *file, int line);
void check_linked(GLuint program, const char *file, int line);

/* Bytes of data.bin. */
const void *data(size_t offset, size_t size);

/* Each gives the same memory, which lasts until the next of these calls. */
const void *zeros(size_t size);
const void *repeated(uint32_t word, size_t size);
void *result(size_t size);

typedef enum alpha_kind {
    STRAIGHT,
    PREMULTIPLIED,
} alpha_kind;

/* Saves the RGBA pixels, of GL_UNSIGNED_BYTE or GL_FLOAT, that glReadPixels has put in `result`. */
void save_picture(const char *name, int width, int height, GLenum type, alpha_kind alpha);

/* driver.c */

void open_driver(int es_version);

/* Ends the program unless the driver has the extension, or one of "GL_A or GL_B". */
void require_extension(const char *names);

/* Likewise for a limit, or for the upper end of a range. */
#define REQUIRE_LIMIT(limit, needed) require_limit(limit, #limit, needed)
void require_limit(GLenum limit, const char *name, int needed);

typedef void any_function(void);
any_function *find_function(const char *name);

/* It becomes the current one. */
EGLContext create_context(void);
void use_context(EGLContext context);
void destroy_context(EGLContext context);

/* png.c */

/* From RGBA bytes, with the bottom row first. False on failure, with the reason in errno. */
bool write_png(const char *path, int width, int height, const uint8_t *pixels);

/* A driver may leave out a uniform block that has no effect. */
static inline void bind_uniform_block(GLuint program, const char *name, GLuint binding) {
    GLuint index = glGetUniformBlockIndex(program, name);
    if (index != GL_INVALID_INDEX) {
        glUniformBlockBinding(program, index, binding);
    }
}

#endif
