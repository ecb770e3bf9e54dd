/* Readying the files and folders that a command writes, so that a bad path is found before the work. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "base/json_writer.h"

/* Creates the folder with its parents, and finds out whether it takes files. */
reel_status output_prepare_folder(const char *path, reel_error *error);

/* Creates the file's folder likewise, and finds out whether it can be written. The file is left as it is. */
reel_status output_prepare_file(const char *path, reel_error *error);

/* The same where no --force guards the file: refuses a trace or a capture. `noun` is like "report". */
reel_status output_prepare_result(const char *path, const char *noun, reel_error *error);

/* Whether writing `output` would replace `path`. Neither has to exist yet, but their folders do. */
bool output_is_same_file(const char *path, const char *output);

/* Ends JSON on standard output. Fails only for lack of memory, since main reports a failed write. */
reel_status output_finish_json(json_writer *json, reel_error *error);

#endif
