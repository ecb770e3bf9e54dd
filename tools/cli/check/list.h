/* The traces of one run: found, named, marked as known failures, and cut to a shard. */
#ifndef CHECK_LIST_H
#define CHECK_LIST_H

#include "base/arena.h"
#include "check/result.h"
#include "check/settings.h"

typedef struct check_list {
    check_trace *traces; /* By name. */
    size_t count;
    arena memory;
} check_list;

/* Says what went wrong itself, and gives false. The list is freed in either case. */
bool check_list_gather(check_list *list, const cli_args *args, const check_settings *settings);
void check_list_free(check_list *list);

#endif
