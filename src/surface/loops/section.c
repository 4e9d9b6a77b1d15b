#include "surface/loops/section.h"

#include "geom/sets.h"

enum { SECTORS = 32, LEAST_SECTORS = 27 }; // round the bone; a ring may have a slit, as a sleeve does
static const float OFF_CENTRE = 0.65f;     // how far a ring's middle may lie from the bone, in its own radii
static const float STRIP_MARGIN = 0.25f;   // of an edge, that a cut along a strip leaves at each end

// A connected line of notches.
typedef struct {
    vec3 moment;
    float length;
    uint32_t sectors;
    bool strays;
} trace_t;

static float height_of(const knife_t *knife, const slice_t *slice, int point)
{
    return v3_dot(v3_sub(knife_place(knife, point), slice->centre), slice->normal);
}

static int side_of(const knife_t *knife, const slice_t *slice, int point)
{
    const float height = height_of(knife, slice, point), slack = knife->points.items[point].slack;
    return (height > slack) - (height < -slack);
}

static int add_notch(const knife_t *knife, const slice_t *slice, notches_t *notches, int a, int b)
{
    const int from = a < b ? a : b, to = a < b ? b : a, number = key_table_number(&notches->table, notch_key(a, b));
    const float start = height_of(knife, slice, from), fall = start - height_of(knife, slice, to);
    notches->items[number] = (notch_t){from, to, .share = fall != 0 ? start / fall : 0};
    return number;
}

static face_list_t pieces_of(arena_t *arena, const knife_t *knife, face_list_t wholes, int *corner_count)
{
    face_list_t faces = {0};
    for (int i = 0; i < wholes.count; i++)
        for (int f = wholes.items[i]; f >= 0; f = knife->pieces.items[f].next) {
            PUSH(arena, faces, f);
            *corner_count += knife->rework.faces.items[f].size;
        }
    return faces;
}

// From one notch to the next, across a face.
typedef struct {
    int from, to;
} stroke_t;
typedef LIST(stroke_t) strokes_t;

static strokes_t find_strokes(arena_t *arena, const knife_t *knife, const slice_t *slice, section_t *section)
{
    strokes_t strokes = {0};
    for (int i = 0; i < section->faces.count; i++)
        for (int k = 0, f = section->faces.items[i], last = -1; k < knife->rework.faces.items[f].size; k++) {
            const int a = face_point(knife, f, k), b = face_point(knife, f, k + 1), side = side_of(knife, slice, a);
            if (side && side != -side_of(knife, slice, b))
                continue;
            const int notch = add_notch(knife, slice, &section->notches, a, side ? b : a);
            if (last >= 0)
                PUSH(arena, strokes, {last, notch});
            last = notch;
        }
    return strokes;
}

static int sector_of(const slice_t *slice, vec3 offset)
{
    const vec3 x = v3_perpendicular(slice->normal), y = v3_cross(slice->normal, x);
    return (int)(SECTORS * (1 + atan2f(v3_dot(offset, y), v3_dot(offset, x)) / (2 * PI))) % SECTORS;
}

static void extend_trace(trace_t *trace, const slice_t *slice, vec3 a, vec3 b)
{
    const int from = sector_of(slice, a), to = sector_of(slice, b), ahead = (to - from + SECTORS) % SECTORS;
    const bool forward = ahead <= SECTORS / 2;
    for (int s = 0; s <= (forward ? ahead : SECTORS - ahead); s++)
        trace->sectors |= 1U << (unsigned)(((forward ? from : to) + s) % SECTORS);
    trace->moment = v3_step(trace->moment, v3_lerp(a, b, 0.5f), v3_distance(a, b));
    trace->length += v3_distance(a, b);
    trace->strays = trace->strays || greater(v3_length(a), v3_length(b)) > slice->reach;
}

static bool is_ring(const trace_t *trace)
{
    return !trace->strays && __builtin_popcount(trace->sectors) >= LEAST_SECTORS &&
           v3_length(trace->moment) < OFF_CENTRE * square(trace->length) / (2 * PI);
}

// Returns the trace that each notch is on.
static const int *choose_rings(arena_t *arena, const knife_t *knife, const slice_t *slice, section_t *section)
{
    const strokes_t strokes = find_strokes(arena, knife, slice, section);
    notch_t *notches = section->notches.items;
    const int count = section->notches.table.count;
    int *sets = sets_create(arena, count);
    for (int s = 0; s < strokes.count; s++)
        sets_join(sets, strokes.items[s].from, strokes.items[s].to);
    const int trace_count = sets_number(sets, count);
    trace_t *traces = NEW(arena, trace_t, trace_count);
    for (const stroke_t *stroke = strokes.items; stroke != strokes.items + strokes.count; stroke++)
        extend_trace(&traces[sets[stroke->from]], slice,
                     v3_sub(notch_place(knife, &notches[stroke->from]), slice->centre),
                     v3_sub(notch_place(knife, &notches[stroke->to]), slice->centre));
    for (int t = 0; t < trace_count; t++)
        section->ring_count += is_ring(&traces[t]);
    for (int n = 0; n < count; n++)
        notches[n].chosen = is_ring(&traces[sets[n]]);
    return sets;
}

static void measure(const knife_t *knife, const slice_t *slice, section_t *section)
{
    int count = 0;
    for (int n = 0; n < section->notches.table.count; n++) {
        const notch_t *notch = &section->notches.items[n];
        if (!notch->chosen)
            continue;
        section->radius += v3_distance(notch_place(knife, notch), slice->centre);
        section->clearance +=
            lesser(fabsf(height_of(knife, slice, notch->from)), fabsf(height_of(knife, slice, notch->to)));
        count++;
    }
    section->radius /= greater((float)count, 1);
    section->clearance /= greater((float)count, 1);
}

// Edges that lie opposite each other in a row of quads.
typedef struct {
    int edges, ends;  // an edge is the end of two quads, so a closed strip has twice as many ends
    int votes, trace; // how many of its edges a ring crosses, and that ring
} strip_t;

// Gives every edge of a quad a notch. Returns the strip that each notch is on.
static int *find_strips(arena_t *arena, const knife_t *knife, const slice_t *slice, section_t *section, int *ends,
                        int room)
{
    int *sets = sets_create(arena, room);
    for (int i = 0; i < section->faces.count; i++) {
        const int f = section->faces.items[i];
        int sides[4];
        for (int k = 0; k < 4 && knife->rework.faces.items[f].size == 4; k++) {
            const int a = face_point(knife, f, k), b = face_point(knife, f, k + 1);
            sides[k] = notch_find(&section->notches, a, b);
            sides[k] = sides[k] < 0 ? add_notch(knife, slice, &section->notches, a, b) : sides[k];
            ends[sides[k]]++;
            if (k >= 2)
                sets_join(sets, sides[k], sides[k - 2]);
        }
    }
    sets_number(sets, section->notches.table.count);
    return sets;
}

static void follow_strips(arena_t *arena, const knife_t *knife, const slice_t *slice, section_t *section,
                          const int *traces, int room)
{
    notch_t *notches = section->notches.items;
    const int crossed = section->notches.table.count;
    int *ends = NEW(arena, int, room), *taken = NEW(arena, int, crossed); // one more than each ring's strip
    const int *sets = find_strips(arena, knife, slice, section, ends, room), count = section->notches.table.count;
    strip_t *strips = NEW(arena, strip_t, count);
    for (int n = 0; n < count; n++) {
        strip_t *strip = &strips[sets[n]];
        strip->edges++;
        strip->ends += ends[n];
        strip->votes += notches[n].chosen;
        strip->trace = notches[n].chosen ? traces[n] : strip->trace;
    }
    for (int s = 0; s < count; s++) {
        int *best = &taken[strips[s].trace];
        if (strips[s].ends == 2 * strips[s].edges && 4 * strips[s].votes > strips[s].edges &&
            (!*best || strips[s].votes > strips[*best - 1].votes))
            *best = s + 1;
    }
    for (int n = 0; n < count; n++) {
        const bool on_strip = taken[strips[sets[n]].trace] == sets[n] + 1;
        notches[n].chosen = on_strip || (notches[n].chosen && !taken[traces[n]]);
        notches[n].share = on_strip ? clamp(notches[n].share, STRIP_MARGIN, 1 - STRIP_MARGIN) : notches[n].share;
    }
}

section_t section_of(arena_t *arena, const knife_t *knife, face_list_t wholes, slice_t slice)
{
    int corner_count = 0;
    section_t section = {.faces = pieces_of(arena, knife, wholes, &corner_count)};
    const int room = 2 * corner_count;
    section.notches = (notches_t){key_table_create(arena, room), NEW(arena, notch_t, room)};
    const int *traces = choose_rings(arena, knife, &slice, &section);
    measure(knife, &slice, &section);
    if (section.ring_count)
        follow_strips(arena, knife, &slice, &section, traces, room);
    return section;
}
