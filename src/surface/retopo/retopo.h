// New faces for a model: all quads, at a budget, with loops round its joints. docs/retopology.md tells how.
#pragma once

#include "base/findings.h"
#include "body/hints.h"
#include "doc/document.h"

typedef struct {
    int faces;                  // for all the chosen objects together
    const bool *chosen;         // for each node, whether its mesh is rebuilt
    const skeleton_t *skeleton; // with roles, in world space. With no joints the model is a prop.
    face_hints_t face;          // the eyes and the mouth, where they are known
    bool keeps_uvs;             // they will be used as they are, rather than made anew
} retopo_options_t;

typedef struct {
    int faces;
    float regular;         // the share of the vertices that have four edges, or three on a border
    float distance, worst; // of the source from the new faces, on average and at most, in metres
    bool symmetric;        // some object was mirrored
    int least_faces;       // the smallest budget found to work, if the one given did not; else 0
} retopo_figures_t;

// Weights, morph targets, materials and objects follow. Fails if the chosen objects have no area.
document_t *document_retopologise(arena_t *arena, const document_t *document, const retopo_options_t *options,
                                  retopo_figures_t *figures, findings_t *findings);
