#include "spector/temporary.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

reel_status temporary_file_open(temporary_file *file, reel_error *error) {
    *file = (temporary_file){0};
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : "/tmp";
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s/glreel-XXXXXX", folder);
    int descriptor = mkostemp(name, O_CLOEXEC);
    if (descriptor < 0) {
        return error_from_errno(error, "cannot make a temporary file in %s (TMPDIR chooses the folder)",
                                folder);
    }
    unlink(name);
    file->stream = fdopen(descriptor, "w+b");
    if (!file->stream) {
        close(descriptor);
        return error_out_of_memory(error);
    }
    snprintf(file->path, sizeof file->path, "/proc/self/fd/%d", descriptor);
    return REEL_OK;
}

void temporary_file_close(temporary_file *file) {
    if (file->stream) {
        fclose(file->stream);
    }
    *file = (temporary_file){0};
}
