/* Finds the shader sources in a capture's commands, wherever each version of Spector.js keeps them. */
#ifndef SPECTOR_SOURCES_H
#define SPECTOR_SOURCES_H

#include "base/map.h"
#include "spector/capture.h"

/* One distinct stage and text. */
typedef struct spector_source {
    bool is_fragment;
    const char *text;
    size_t length;
    bool has_views;  /* It is written for multiview. */
    bool has_status; /* The capture says whether it compiled. */
    bool compiled;
    struct spector_source *next; /* In order of first sight. */
    uint32_t id;                 /* For the caller to number them. */
} spector_source;

/* A zeroed one is empty. */
typedef struct spector_sources {
    bool text_is_html; /* Set this for an export, whose `text` is escaped. */
    spector_source *first;
    spector_source *last;
    bool out_of_memory;

    arena memory;
    map by_spelling;
    map by_text;
    map shaders;
    map programs;
} spector_sources;

/* The vertex and the fragment shader. One that the capture lacks is NULL. */
typedef struct spector_pair {
    spector_source *stages[2];
} spector_pair;

/* Adds the command's new sources to the list. Gives those of the program it links, uses or draws with. */
spector_pair spector_sources_follow(spector_sources *sources, node *command);

void spector_sources_free(spector_sources *sources);

#endif
