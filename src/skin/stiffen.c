#include "skin/stiffen.h"

#include "base/pool.h"
#include "math/ranking.h"

#define HOLDING_SHARE 0.5f
#define BENDING_SHARE 0.15f // that a bone needs, to count as running through a piece
#define RESTING_SAY 0.6f    // what a piece with no bone of its own rests on, against what is nearest to it
#define LARGEST_PIECE 0.5f  // of the whole area
#define TOUCH 0.005f        // a gap that counts as none, in model sizes
#define WIDEST_GAP 0.03f
#define MARGIN 0.03f // round a piece's box, in its diagonals: a bone in a flat wing is never quite inside it
enum { MOST_PROBES = 1500 };

typedef struct {
    int number;
    float area;
    vec3 low, high;
    int first_probe; // -1 if it has none
    int holder;      // -1 if it bends
} piece_t;

// From a site of a loose piece to the nearest site of a larger one.
typedef struct {
    int site, rest;
    float gap;
    int next; // of the same piece, or -1
} probe_t;

typedef struct {
    const evidence_t *evidence;
    const blend_t *blends;
    piece_t *pieces;
    float *held; // piece x bone: the area that each holds
    probe_t *probes;
} stiffening_t;

static float *held_of(const stiffening_t *stiffening, int piece)
{
    return &stiffening->held[(ptrdiff_t)piece * stiffening->evidence->bones.count];
}

static void measure_pieces(const stiffening_t *stiffening)
{
    const proxy_t *proxy = &stiffening->evidence->proxy;
    for (int s = 0; s < proxy->count; s++) {
        const site_t *site = &proxy->sites[s];
        const blend_t *blend = &stiffening->blends[s];
        piece_t *piece = &stiffening->pieces[site->piece];
        if (piece->area == 0)
            *piece = (piece_t){site->piece, 0, site->place, site->place, -1, -1};
        piece->low = v3_min(piece->low, site->place);
        piece->high = v3_max(piece->high, site->place);
        piece->area += site->area;
        for (int k = 0; k < blend->count; k++)
            held_of(stiffening, site->piece)[blend->bones[k]] += site->area * blend->amounts[k];
    }
}

static bool runs_through(const stiffening_t *stiffening, const piece_t *piece, int b)
{
    const bone_t *bone = &stiffening->evidence->bones.items[b];
    const float margin = MARGIN * v3_distance(piece->low, piece->high);
    for (int k = 1; k <= 2; k++) {
        const vec3 place = v3_lerp(bone->head, bone->tail, 0.3f * (float)k);
        if (v3_largest(v3_max(v3_sub(piece->low, place), v3_sub(place, piece->high))) > margin)
            return false;
    }
    return held_of(stiffening, piece->number)[b] > BENDING_SHARE * piece->area;
}

static bool is_loose(const stiffening_t *stiffening, const piece_t *piece)
{
    for (int b = 0; b < stiffening->evidence->bones.count; b++)
        if (runs_through(stiffening, piece, b))
            return false;
    return piece->area < LARGEST_PIECE * stiffening->evidence->area;
}

// A site stands for a disc of the surface.
static float gap_to(const site_t *site, vec3 point)
{
    const vec3 offset = v3_sub(point, site->place);
    const float above = v3_dot(offset, site->normal);
    const float beside = sqrtf(greater(v3_dot(offset, offset) - square(above), 0));
    return sqrtf(square(above) + square(greater(beside - 0.5f * site->spacing, 0)));
}

static void find_rests(void *shared, int begin, int end, int worker)
{
    (void)worker;
    const stiffening_t *stiffening = shared;
    const proxy_t *proxy = &stiffening->evidence->proxy;
    for (probe_t *probe = &stiffening->probes[begin]; probe < &stiffening->probes[end]; probe++) {
        const site_t *own = &proxy->sites[probe->site];
        const float least_area = 1.5f * stiffening->pieces[own->piece].area;
        for (const site_t *site = proxy->sites; site < proxy->sites + proxy->count; site++) {
            if (v3_distance_squared(site->place, own->place) > square(probe->gap + site->spacing) ||
                stiffening->pieces[site->piece].area < least_area)
                continue;
            const float gap = gap_to(site, own->place);
            probe->rest = gap < probe->gap ? (int)(site - proxy->sites) : probe->rest;
            probe->gap = lesser(gap, probe->gap);
        }
    }
}

static void probe_loose_pieces(arena_t *arena, stiffening_t *stiffening)
{
    const proxy_t *proxy = &stiffening->evidence->proxy;
    bool *loose = NEW(arena, bool, proxy->piece_count);
    for (int p = 0; p < proxy->piece_count; p++)
        loose[p] = is_loose(stiffening, &stiffening->pieces[p]);
    int candidates = 0, count = 0;
    for (int s = 0; s < proxy->count; s++)
        candidates += loose[proxy->sites[s].piece];
    stiffening->probes = NEW(arena, probe_t, MOST_PROBES);
    for (int s = 0, seen = 0; s < proxy->count; s++) {
        piece_t *piece = &stiffening->pieces[proxy->sites[s].piece];
        if (loose[piece->number] && seen++ % (candidates / MOST_PROBES + 1) == 0) {
            stiffening->probes[count] = (probe_t){s, -1, WIDEST_GAP, piece->first_probe};
            piece->first_probe = count++;
        }
    }
    parallel_for(arena, count, 32, find_rests, stiffening);
}

// Mixes into a piece's shares those of the places where it touches. `shares` has room for each bone.
static void add_rests(const stiffening_t *stiffening, const piece_t *piece, float *shares)
{
    float total = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int p = piece->first_probe; p >= 0; p = stiffening->probes[p].next) {
            const probe_t *probe = &stiffening->probes[p];
            const float touch = probe->rest < 0 ? 0 : 1 / square(1 + square(probe->gap / TOUCH));
            if (pass == 0) {
                total += touch;
            } else if (touch > 0) {
                const blend_t *blend = &stiffening->blends[probe->rest];
                for (int k = 0; k < blend->count; k++)
                    shares[blend->bones[k]] += RESTING_SAY * blend->amounts[k] * touch / total;
            }
        }
        for (int b = 0; b < stiffening->evidence->bones.count && pass == 0; b++)
            shares[b] = held_of(stiffening, piece->number)[b] / piece->area * (total > 0 ? 1 - RESTING_SAY : 1);
    }
}

// Where what a piece rests on is shared among bones, as under a grip, the piece's own weights decide.
static int holder_of(const stiffening_t *stiffening, const piece_t *piece, float *shares)
{
    const evidence_t *evidence = stiffening->evidence;
    const float *held = held_of(stiffening, piece->number);
    add_rests(stiffening, piece, shares);
    int holder = index_of_largest(shares, evidence->bones.count);
    float share = shares[holder];
    if (share <= HOLDING_SHARE) {
        holder = index_of_largest(held, evidence->bones.count);
        share = held[holder] / piece->area;
    }
    for (int b = 0; b < evidence->bones.count; b++)
        if (b != holder && runs_through(stiffening, piece, b))
            return -1;
    return piece->area < LARGEST_PIECE * evidence->area && share > HOLDING_SHARE ? holder : -1;
}

void stiffen_pieces(arena_t *arena, const evidence_t *evidence, blend_t *blends)
{
    const proxy_t *proxy = &evidence->proxy;
    arena_t *scratch = arena_open(arena);
    stiffening_t stiffening = {evidence, blends, NEW(scratch, piece_t, proxy->piece_count),
                               NEW(scratch, float, (size_t)proxy->piece_count *(size_t)evidence->bones.count), NULL};
    measure_pieces(&stiffening);
    probe_loose_pieces(scratch, &stiffening);
    float *shares = NEW(scratch, float, evidence->bones.count);
    for (int p = 0; p < proxy->piece_count; p++)
        stiffening.pieces[p].holder = holder_of(&stiffening, &stiffening.pieces[p], shares);
    for (int s = 0; s < proxy->count; s++)
        if (stiffening.pieces[proxy->sites[s].piece].holder >= 0)
            blends[s] = (blend_t){{stiffening.pieces[proxy->sites[s].piece].holder}, {1}, 1};
    arena_close(scratch);
}
