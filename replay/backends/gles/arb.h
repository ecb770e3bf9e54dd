/* Runs compiled programs on a desktop GL driver. A context of the driver must be current for every call. */
#ifndef GLES_ARB_H
#define GLES_ARB_H

#include "gles/driver.h"

#include <glreel/arb_program.h>

typedef struct arb_loader {
    const gl_functions *gl;
    reel_arb_counts limits[2]; /* The driver's, by stage. */

    void (*GenProgramsARB)(GLsizei count, GLuint *programs);
    void (*DeleteProgramsARB)(GLsizei count, const GLuint *programs);
    void (*BindProgramARB)(GLenum target, GLuint program);
    void (*ProgramStringARB)(GLenum target, GLenum format, GLsizei length, const void *text);
    void (*ProgramLocalParameter4fvARB)(GLenum target, GLuint index, const GLfloat *values);
    void (*GetProgramivARB)(GLenum target, GLenum name, GLint *value);
    void (*TexEnvi)(GLenum target, GLenum name, GLint value);
} arb_loader;

/* Fails when the driver lacks either extension. Borrows the driver, and holds nothing to free. */
reel_status arb_loader_init(arb_loader *loader, const gles_driver *driver, reel_error *error);

/* Gives a new program name, or fails with the driver's reason. */
reel_status arb_load(const arb_loader *loader, const reel_arb_shader *shader, GLuint *program,
                     reel_error *error);

/* Binds and enables a loaded program, with point sprite coordinates if it reads them, and undoes that. */
void arb_enable(const arb_loader *loader, const reel_arb_shader *shader, GLuint program);
void arb_disable(const arb_loader *loader, const reel_arb_shader *shader);

/* Of the enabled program. */
void arb_set_locals(const arb_loader *loader, reel_stage stage, const float (*locals)[4], uint32_t count);

#endif
