#include "measure/deviation.h"

#include "pose/deform.h"

#include <assert.h>

// Instants in each clip: as many as a fixed number of posed vertices allows.
enum { FEWEST_INSTANTS = 2, MOST_INSTANTS = 32, VERTEX_BUDGET = 8000000 };

typedef struct {
    const document_t *document;
    gathered_t gathered;
    deformer_t *deformer;
    vec3 *points;
} player_t;

static player_t *player_of(arena_t *arena, const document_t *document)
{
    player_t *player = NEW(arena, player_t, 1);
    player->document = document;
    player->gathered = document_gather(arena, document, NULL);
    player->deformer = deformer_create(arena, document, &player->gathered);
    player->points = NEW(arena, vec3, player->gathered.soup.point_count);
    return player;
}

static void play(arena_t *arena, const player_t *player, int clip, float seconds)
{
    arena_t *scratch = arena_open(arena);
    pose_t pose = pose_at_rest(scratch, player->document);
    pose_play(&pose, &player->document->clips.items[clip], seconds);
    deform_points(player->deformer, &pose, player->points);
    arena_close(scratch);
}

float clips_deviation(arena_t *arena, const document_t *before, const document_t *after)
{
    if (!before->clips.count || !document_triangle_count(arena, before))
        return 0;
    arena_t *scratch = arena_open(arena);
    const player_t *old = player_of(scratch, before), *new = player_of(scratch, after);
    const int count = old->gathered.soup.point_count;
    assert(count == new->gathered.soup.point_count && before->clips.count == after->clips.count);
    const int instants = clamp_int(VERTEX_BUDGET / count / before->clips.count, FEWEST_INSTANTS, MOST_INSTANTS);
    float furthest = 0;
    for (int i = 0; i < instants * before->clips.count; i++) {
        const int clip = i / instants;
        const float seconds =
            clip_duration(&before->clips.items[clip]) * ((float)(i % instants) + 0.5f) / (float)instants;
        play(scratch, old, clip, seconds);
        play(scratch, new, clip, seconds);
        for (int p = 0; p < count; p++)
            furthest = greater(furthest, v3_distance_squared(old->points[p], new->points[p]));
    }
    arena_close(scratch);
    return sqrtf(furthest);
}
