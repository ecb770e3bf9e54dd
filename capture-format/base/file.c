/* Files and folders. An output is written without a name, and renamed into place when it is whole. */
#include "base/file.h"

#include "base/leftovers.h"
#include "base/map.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    READ_STEP = 64 * 1024
};

reel_status file_read(const char *path, size_t limit, bytes *contents, reel_error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return error_from_errno(error, "%s: cannot open", path);
    }
    reel_status status = file_read_open(descriptor, path, 0, limit, contents, error);
    close(descriptor);
    return status;
}

reel_status file_read_open(int descriptor, const char *path, size_t expected, size_t limit, bytes *contents,
                           reel_error *error) {
    reel_status status = REEL_OK;
    size_t start = contents->size;
    for (bool is_at_end = false; status == REEL_OK && !is_at_end;) {
        if (!bytes_reserve(contents, expected && contents->size == start ? expected + 1 : READ_STEP)) {
            status = error_out_of_memory(error);
            break;
        }
        size_t room = contents->capacity - contents->size - 1;
        ssize_t count = read(descriptor, contents->data + contents->size, room);
        contents->size += count > 0 ? (size_t)count : 0;
        is_at_end = count == 0 || (count > 0 && contents->size - start == expected);
        if (count < 0 && errno != EINTR) {
            status = error_from_errno(error, "%s: cannot read", path);
        } else if (contents->size - start > limit) {
            status = reel_error_set(error, REEL_ERROR_LIMIT, "%s: larger than the limit of %zu bytes", path,
                                    limit);
        }
    }
    return status;
}

descriptor_path file_descriptor_path(int descriptor) {
    descriptor_path path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

bool file_claim(int descriptor) {
    struct flock whole = {.l_type = F_WRLCK};
    /* Some file systems have no locks, which must not stop the writing. */
    return fcntl(descriptor, F_OFD_SETLK, &whole) == 0 || (errno != EAGAIN && errno != EACCES);
}

reel_status file_check_unclaimed(const char *path, reel_error *error) {
    struct stat info;
    int descriptor = stat(path, &info) == 0 && S_ISREG(info.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0) {
        return REEL_OK;
    }
    struct flock whole = {.l_type = F_RDLCK};
    bool is_claimed = fcntl(descriptor, F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
    close(descriptor);
    return is_claimed ? reel_error_set(error, REEL_ERROR_IO, FILE_CLAIMED_MESSAGE, path) : REEL_OK;
}

/* A file with no name goes with its process, however that ends. Not every file system has such files. */
static int open_unnamed(const char *path) {
    bytes folder = {0};
    bytes_printf(&folder, "%.*s.", (int)(basename(path) - path), path);
    int descriptor = open(bytes_text(&folder), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    bytes_free(&folder);
    if (descriptor >= 0 && access(file_descriptor_path(descriptor).text, F_OK) != 0) {
        close(descriptor); /* Without /proc it could never get a name. */
        return -1;
    }
    return descriptor;
}

static void open_temporary(output_file *file) {
    bytes name = {0};
    int folder_length = (int)(basename(file->path) - file->path);
    if (!bytes_printf(&name, "%.*s.glreel-%d-%p.part", folder_length, file->path, getpid(), (void *)file)) {
        bytes_free(&name);
        return;
    }
    file->temporary_path = name.data;
    int descriptor = open_unnamed(file->path);
    file->is_unnamed = descriptor >= 0;
    if (!file->is_unnamed) {
        leftovers_add(file->temporary_path);
        file->stream = fopen(file->temporary_path, "wbxe");
        return;
    }
    file->stream = fdopen(descriptor, "wb");
    if (!file->stream) {
        close(descriptor);
    }
}

reel_status output_file_open(output_file *file, const char *path, reel_error *error) {
    *file = (output_file){0};
    if (file_check_unclaimed(path, error) != REEL_OK) {
        return REEL_ERROR_IO;
    }
    struct stat info;
    bool exists = stat(path, &info) == 0;
    if (exists && !S_ISREG(info.st_mode)) {
        file->path = strdup(path);
        file->stream = file->path ? fopen(path, "wbe") : NULL;
    } else {
        /* Resolving keeps a link a link, and replaces the file that it names. */
        file->path = exists ? realpath(path, NULL) : strdup(path);
        if (file->path) {
            open_temporary(file);
        }
        if (file->stream && exists) {
            /* Some file systems have no permissions, so a failure is not an error. */
            fchmod(fileno(file->stream), info.st_mode & ACCESSPERMS);
        }
    }
    if (!file->stream) {
        error_from_errno(error, "%s: cannot write", path);
        output_file_discard(file);
        return REEL_ERROR_IO;
    }
    return REEL_OK;
}

/* A link cannot replace a file, so the temporary name is used for a moment. */
static bool link_unnamed(const output_file *file) {
    leftovers_add(file->temporary_path);
    return linkat(AT_FDCWD, file_descriptor_path(fileno(file->stream)).text, AT_FDCWD, file->temporary_path,
                  AT_SYMLINK_FOLLOW) == 0;
}

reel_status output_file_commit(output_file *file, reel_error *error) {
    int write_error = errno;
    if (file_check_unclaimed(file->path, error) != REEL_OK) {
        output_file_discard(file);
        return REEL_ERROR_IO;
    }
    errno = write_error; /* If the stream has failed, this says why. */
    bool written = fflush(file->stream) == 0 && !ferror(file->stream);
    written = written && (!file->is_unnamed || link_unnamed(file));
    written &= fclose(file->stream) == 0;
    file->stream = NULL;
    if (written && file->temporary_path) {
        written = rename(file->temporary_path, file->path) == 0;
    }
    reel_status status = written ? REEL_OK : error_from_errno(error, "%s: cannot write", file->path);
    output_file_discard(file);
    return status;
}

void output_file_discard(output_file *file) {
    if (file->stream) {
        fclose(file->stream);
    }
    if (file->temporary_path) {
        unlink(file->temporary_path);
    }
    free(file->path);
    free(file->temporary_path);
    *file = (output_file){0};
}

reel_status reel_write_file(const char *path, const void *data, size_t size, reel_error *error) {
    output_file file;
    reel_status status = output_file_open(&file, path, error);
    if (status != REEL_OK) {
        return status;
    }
    if (size) {
        fwrite(data, 1, size, file.stream);
    }
    return output_file_commit(&file, error);
}

const char *temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

/* tmpfile would ignore TMPDIR. */
reel_status temporary_file_open(temporary_file *file, reel_error *error) {
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s/glreel-XXXXXX", temporary_folder());
    int descriptor = mkostemp(name, O_CLOEXEC);
    *file = (temporary_file){0};
    if (descriptor < 0) {
        return error_from_errno(error, "cannot make a temporary file in %s (TMPDIR chooses the folder)",
                                temporary_folder());
    }
    unlink(name);
    *file = (temporary_file){fdopen(descriptor, "w+b"), file_descriptor_path(descriptor)};
    if (!file->stream) {
        close(descriptor);
        return error_out_of_memory(error);
    }
    return REEL_OK;
}

void temporary_file_close(temporary_file *file) {
    if (file->stream) {
        fclose(file->stream);
    }
    *file = (temporary_file){0};
}

/* It is listed first, since a signal may come at any moment. */
static bool make_folder(const char *path) {
    struct stat info;
    if (lstat(path, &info) != 0 && errno == ENOENT) {
        leftovers_add(path);
    }
    return mkdir(path, 0777) == 0;
}

reel_status folder_create(const char *path, reel_error *error) {
    char *partial = strdup(path);
    if (!partial) {
        return error_out_of_memory(error);
    }
    for (char *slash = strchr(partial, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        make_folder(partial);
        *slash = '/';
    }
    free(partial);
    if (!make_folder(path) && !(errno == EEXIST && path_is_folder(path))) {
        return error_from_errno(error, "%s: cannot create the folder", path);
    }
    return REEL_OK;
}

void folder_remove_files(const char *folder, const char *pattern) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (fnmatch(pattern, entry->d_name, FNM_EXTMATCH) == 0) {
            unlinkat(dirfd(listing), entry->d_name, 0);
        }
    }
    closedir(listing);
}

bool path_is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

const char *path_extension(const char *path) {
    const char *name = basename(path);
    const char *dot = strrchr(name, '.');
    return dot && dot != name ? dot : strchr(name, '\0');
}

uint64_t file_size(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 ? (uint64_t)info.st_size : 0;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int compare_names(const struct dirent **left, const struct dirent **right) {
    return strcmp((*left)->d_name, (*right)->d_name);
}

/* The folders that a listing has entered, so that no link leads it round in a circle. */
typedef struct folder_walk {
    path_list *list;
    map entered;
} folder_walk;

static reel_status walk_folder(folder_walk *walk, const char *folder, reel_error *error);

static reel_status list_entry(folder_walk *walk, const char *folder, const struct dirent *entry,
                              reel_error *error) {
    char *path;
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    if (asprintf(&path, "%s%s%s", folder, separator, entry->d_name) < 0) {
        return error_out_of_memory(error);
    }
    struct stat info;
    reel_status status = REEL_OK;
    path_list *list = walk->list;
    if (entry->d_type == DT_REG || stat(path, &info) != 0 || S_ISREG(info.st_mode)) {
        char **paths = reallocarray(list->paths, list->count + 1, sizeof *paths);
        if (paths) {
            list->paths = paths;
            list->paths[list->count++] = path;
            return REEL_OK;
        }
        status = error_out_of_memory(error);
    } else if (S_ISDIR(info.st_mode)) {
        status = walk_folder(walk, path, error);
    }
    free(path);
    return status;
}

static reel_status walk_folder(folder_walk *walk, const char *folder, reel_error *error) {
    struct stat info;
    if (stat(folder, &info) == 0) {
        uint64_t key = XXH3_64bits_withSeed(&info.st_ino, sizeof info.st_ino, info.st_dev);
        if (map_get(&walk->entered, key)) {
            return REEL_OK;
        }
        /* The map is a set, so any value will do. */
        if (!map_put(&walk->entered, key, walk)) {
            return error_out_of_memory(error);
        }
    }
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, compare_names);
    if (count < 0) {
        return error_from_errno(error, "%s: cannot list the folder", folder);
    }
    reel_status status = REEL_OK;
    for (int i = 0; i < count; i++) {
        if (status == REEL_OK) {
            status = list_entry(walk, folder, entries[i], error);
        }
        free(entries[i]);
    }
    free(entries);
    return status;
}

reel_status folder_list(const char *folder, path_list *list, reel_error *error) {
    folder_walk walk = {list};
    reel_status status = walk_folder(&walk, folder, error);
    map_free(&walk.entered);
    return status;
}

void path_list_free(path_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->paths[i]);
    }
    free(list->paths);
    *list = (path_list){0};
}
