/* Reading whole files, writing them so that none is ever seen half done, and listing folders. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/bytes.h"

#include <glreel/output.h>

#include <stdio.h>
#include <sys/stat.h>

/* Appends the whole file to `contents`, or refuses one of more than `limit` bytes. */
reel_status file_read(const char *path, size_t limit, bytes *contents, reel_error *error);

/* The same for an open file. `expected` is its size, or 0. A file that has changed is still read whole. */
reel_status file_read_open(int descriptor, const char *path, size_t expected, size_t limit, bytes *contents,
                           reel_error *error);

static inline bool file_is_same(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* A path that opens the descriptor's file again, even when that has no name. */
typedef struct descriptor_path {
    char text[32];
} descriptor_path;

descriptor_path file_descriptor_path(int descriptor);

#define FILE_CLAIMED_MESSAGE "%s: a recording is being written to it; choose another name"

/* Marks a file as being written in place, until it is closed. False when another writer has marked it. */
bool file_claim(int descriptor);

/* Fails for a file with that mark. No output_file replaces one. */
reel_status file_check_unclaimed(const char *path, reel_error *error);

/* A file that appears under its name only when it is whole. Devices and pipes are written directly. */
typedef struct output_file {
    FILE *stream;
    char *path;
    char *temporary_path;
    bool is_unnamed; /* It gets even its temporary name only when it is whole. */
} output_file;

reel_status output_file_open(output_file *file, const char *path, reel_error *error);

/* Closes the file and gives it its name. After a failure the earlier file of that name is untouched. */
reel_status output_file_commit(output_file *file, reel_error *error);

/* Throws the file away. Harmless after a commit or a failed open. */
void output_file_discard(output_file *file);

/* TMPDIR, or /tmp. */
const char *temporary_folder(void);

/* It has no name, so it goes however the program ends. `path` opens it again until it is closed. */
typedef struct temporary_file {
    FILE *stream;
    descriptor_path path;
} temporary_file;

reel_status temporary_file_open(temporary_file *file, reel_error *error);
void temporary_file_close(temporary_file *file);

/* Like mkdir -p. */
reel_status folder_create(const char *path, reel_error *error);

/* Removes the files whose names match a shell pattern, which may be an extended one. */
void folder_remove_files(const char *folder, const char *pattern);

bool path_is_folder(const char *path);

/* The last dot of that part, unless it begins the name; else the end of the path. */
const char *path_extension(const char *path);

/* 0 for a file that is not there. */
uint64_t file_size(const char *path);

typedef struct path_list {
    char **paths;
    size_t count;
} path_list;

/*
 * Adds the regular files below `folder`, sorted, and the links that lead nowhere, so that opening one names
 * the cause. Skips hidden names. Follows links, but enters each folder once.
 */
reel_status folder_list(const char *folder, path_list *list, reel_error *error);

void path_list_free(path_list *list);

#endif
