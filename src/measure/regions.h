// A rigged skin, cut into a region round each joint, so that what goes wrong with it has a place and a scale. Points
// and triangles are the gathered soup's, and bones are the puppet's. All is in world space, at rest.
#pragma once

#include "pose/puppet.h"

enum { REGION_INFLUENCES = 4 };

typedef struct {
    int bones[REGION_INFLUENCES]; // heaviest first; a twist joint or a control stands for the bone that carries it
    float amounts[REGION_INFLUENCES];
} point_bones_t;

typedef struct {
    int joint;    // the bone whose head it lies round
    int region;   // the same, but the hand or foot for a digit
    int stranger; // a hand, a shin or the like that moves it along with some other part of the body; or -1
    float area;
    float cone; // the signed volume between it and its joint; 0 if it is too far off to be that joint's flesh
    bool textured;
    bool crosses; // another triangle
} patch_t;

// An edge between two triangles that have different vertices for it: each end's two points.
typedef struct {
    int points[2][2];
    int triangles[2];
} split_edge_t;

typedef struct {
    const puppet_t *puppet;
    soup_t soup;
    const int *welded;  // for each point, the first at its place
    const int *corners; // the soup's, welded
    point_bones_t *points;
    patch_t *patches; // one a triangle
    LIST(split_edge_t) splits;
    float *areas, *volumes; // for each bone, its region's; never so small that a speck would count as much of it
    float area;
} regions_t;

// The puppet has a skin. It and `gathered` must outlive the result.
regions_t regions_of(arena_t *arena, const document_t *document, const gathered_t *gathered, const known_rig_t *rig,
                     const puppet_t *puppet);

vec3 bone_head_in_world(const puppet_t *puppet, int bone);
float bone_distance(const puppet_t *puppet, int bone, vec3 world_point);
bool bone_is_anatomy(const puppet_bone_t *bone);

// How much of a point moves with a bone, or with those that it carries.
float point_share(const regions_t *regions, int point, int bone);
