// What a user asks of a picture, in words. Each function fails with what may be said instead.
#pragma once

#include "render/render.h"

typedef struct {
    const char *name;
    view_t view;
} named_view_t;
typedef LIST(named_view_t) named_views_t;

// "front" and so on, "all", or "YAW,PITCH". With no names, the three-quarter view.
named_views_t views_named(arena_t *arena, const char *const *names, int count, bool orthographic);

// By name or role.
int node_named(arena_t *arena, const document_t *document, const char *name);

// The rest pose with morph targets set, each as "NAME" or "NAME=WEIGHT".
pose_t pose_with_morphs(arena_t *arena, const document_t *document, const char *const *morphs, int count);

void look_set_size(arena_t *arena, look_t *look, const char *text);       // "512" or "640x480"
void look_set_background(arena_t *arena, look_t *look, const char *text); // a word, or "RRGGBB"
