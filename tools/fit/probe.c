// Lets the fitting scripts see a mesh exactly as the rigger does. probe.py is the other side.
#include "body/description.h"
#include "skin/evidence.h"
#include "surface/creature.h"

#include <string.h>

// Arrays are the caller's, sized for MOST_NODES and packed to the count found. Lengths are in the soup's units.
typedef struct {
    soup_t soup;
    const vec3 *axes; // three a view
    int view_count;
    int node_count;
    float spread;
    float *balls; // centre and radius
    float *circles;
    float *features;
    int *mirrors;
} shape_probe_t;

// Describes the sites of some chosen points. `contenders` is -1 where there are fewer than CONTENDERS.
typedef struct {
    soup_t soup;
    const vec3 *positions, *tips;
    const int *parents, *chosen;
    int joint_count, chosen_count;
    int *contenders;
    float *features;
} bond_probe_t;

typedef struct {
    soup_t soup;
    float *cues;
} cue_probe_t;

typedef struct {
    context_t context;
    arena_t *arena;
    void *probe;
} call_t;

static void probe_shape(void *argument)
{
    call_t *call = argument;
    shape_probe_t *probe = call->probe;
    arena_t *arena = call->arena = arena_create(&call->context);
    const surface_t surface = surface_weld(arena, &probe->soup);
    const shape_t shape = shape_analyse(arena, &surface, v3(0, 1, 0));
    const outline_t outline = outline_shape(arena, &shape);
    const size_t count = (size_t)shape.graph.count;
    probe->node_count = shape.graph.count;
    probe->spread = outline.spread * surface.size;
    for (size_t n = 0; n < count; n++) {
        memcpy(&probe->balls[4 * n], surface_to_world(&surface, shape.graph.nodes[n].centre).at, sizeof(vec3));
        probe->balls[4 * n + 3] = shape.graph.nodes[n].radius * surface.size;
    }
    for (size_t c = 0; c < CIRCLE_COUNT; c++)
        memcpy(&probe->circles[c * count * count], outline.circles[c], count * count * sizeof(float));
    description_t description = description_create(arena, &outline);
    for (size_t v = 0; v < (size_t)probe->view_count; v++) {
        describe(&description, &outline, &probe->axes[3 * v]);
        memcpy(&probe->features[v * count * NODE_FEATURES], description.features,
               count * NODE_FEATURES * sizeof(float));
        memcpy(&probe->mirrors[v * count], description.mirror, count * sizeof(int));
    }
}

static void probe_bonds(void *argument)
{
    call_t *call = argument;
    const bond_probe_t *probe = call->probe;
    arena_t *arena = call->arena = arena_create(&call->context);
    const surface_t surface = surface_weld(arena, &probe->soup);
    skeleton_t skeleton = {.up = v3(0, 1, 0)};
    for (int j = 0; j < probe->joint_count; j++)
        PUSH(arena, skeleton.joints,
             (joint_t){
                 .parent = probe->parents[j], .position = probe->positions[j], .tip = probe->tips[j], .deforms = true});
    const evidence_t evidence = evidence_gather(arena, &surface, &skeleton);
    for (int c = 0; c < probe->chosen_count; c++) {
        const int site = evidence.proxy.site_of[surface.point_of[probe->chosen[c]]];
        const blend_t blend = evidence_at(&evidence, site, &probe->features[c * CONTENDERS * BOND_FEATURES]);
        for (int k = 0; k < CONTENDERS; k++)
            probe->contenders[c * CONTENDERS + k] = k < blend.count ? blend.bones[k] : -1;
    }
}

static void probe_cues(void *argument)
{
    call_t *call = argument;
    const cue_probe_t *probe = call->probe;
    arena_t *arena = call->arena = arena_create(&call->context);
    const surface_t surface = surface_weld(arena, &probe->soup);
    const fit_t fit = fit_skeleton(arena, &surface, &(fit_options_t){.no_fingers = true});
    creature_cues(arena, &surface, &fit, probe->cues);
}

static bool run(void (*body)(void *), void *probe)
{
    call_t call = {.probe = probe};
    const bool done = context_try(&call.context, body, &call);
    arena_close(call.arena);
    return done;
}

__attribute__((visibility("default"))) bool sinew_probe_shape(shape_probe_t *probe);
__attribute__((visibility("default"))) bool sinew_probe_bonds(bond_probe_t *probe);

bool sinew_probe_shape(shape_probe_t *probe)
{
    return run(probe_shape, probe);
}

bool sinew_probe_bonds(bond_probe_t *probe)
{
    return run(probe_bonds, probe);
}

__attribute__((visibility("default"))) bool sinew_probe_cues(cue_probe_t *probe);
bool sinew_probe_cues(cue_probe_t *probe)
{
    return run(probe_cues, probe);
}
