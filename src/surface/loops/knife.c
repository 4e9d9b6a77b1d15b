#include "surface/loops/knife.h"

#include "geom/nearest.h"
#include "geom/surface.h"

static const float SLACK = 0.2f; // of the width of the narrowest face at a point

static void narrow_slack(knife_t *knife, int face)
{
    const int size = knife->rework.faces.items[face].size;
    const vec3 first = knife_place(knife, face_point(knife, face, 0));
    vec3 area = v3(0, 0, 0);
    float longest = 0;
    for (int k = 0; k < size; k++) {
        const vec3 a = knife_place(knife, face_point(knife, face, k));
        const vec3 b = knife_place(knife, face_point(knife, face, k + 1));
        area = v3_add(area, v3_cross(v3_sub(a, first), v3_sub(b, first)));
        longest = greater(longest, v3_distance(a, b));
    }
    const float width = longest > 0 ? v3_length(area) / longest / (size > 3 ? 2.0f : 1.0f) : 0;
    for (int k = 0; k < size; k++) {
        float *slack = &knife->points.items[face_point(knife, face, k)].slack;
        *slack = lesser(*slack, SLACK * width);
    }
}

knife_t knife_of(arena_t *arena, const document_t *document, const gathered_t *gathered)
{
    knife_t knife = {arena, &gathered->soup, .rework = rework_of(arena, document, gathered)};
    arena_t *scratch = arena_open(arena);
    const surface_t surface = surface_weld(scratch, knife.soup);
    int *firsts = NEW(scratch, int, surface.point_count);
    for (int p = 0; p < knife.soup->point_count; p++) {
        int *first = &firsts[surface.point_of[p]];
        *first = *first ? *first : p + 1;
        PUSH(arena, knife.points, {*first - 1, INFINITY});
    }
    arena_close(scratch);
    knife.whole_count = knife.rework.faces.count;
    for (int f = 0, t = 0; f < knife.whole_count; t += knife.pieces.items[f++].triangle_count) {
        PUSH(arena, knife.pieces, {t, knife.rework.faces.items[f].size - 2, -1});
        narrow_slack(&knife, f);
    }
    return knife;
}

int notch_find(const notches_t *notches, int a, int b)
{
    const key_table_t *table = &notches->table;
    const size_t mask = ((size_t)1 << table->bits) - 1;
    size_t at = key_table_home(table, notch_key(a, b));
    while (table->slots[at] && table->keys[table->slots[at] - 1] != notch_key(a, b))
        at = (at + 1) & mask;
    return table->slots[at] - 1;
}

// Adds a part of `from` to `sum`, if the triangle of `sum` has the vertices for it.
static bool add_spot(const soup_t *soup, spot_t *sum, spot_t from, float part)
{
    for (int i = 0; i < 3; i++) {
        int k = 0;
        while (k < 3 && soup->corners[3 * sum->triangle + k] != soup->corners[3 * from.triangle + i])
            k++;
        if (k < 3)
            sum->shares[k] += part * from.shares[i];
        else if (from.shares[i] != 0)
            return false;
    }
    return true;
}

// The faces on both sides of an edge get the same shares to the bit, and so one vertex.
static spot_t spot_between(const knife_t *knife, piece_t piece, spot_t from, spot_t to, const notch_t *notch)
{
    spot_t nearest = from;
    float least = INFINITY;
    for (int t = piece.first_triangle; t < piece.first_triangle + piece.triangle_count; t++) {
        spot_t spot = {.triangle = t};
        if (add_spot(knife->soup, &spot, from, 1 - notch->share) && add_spot(knife->soup, &spot, to, notch->share))
            return spot;
        const nearest_t found = nearest_on_triangle(knife->soup, t, notch_place(knife, notch));
        if (found.distance < least)
            nearest = (spot_t){t, {found.shares[0], found.shares[1], found.shares[2]}};
        least = lesser(least, found.distance);
    }
    return nearest;
}

// A face's corners with the new ones among them.
typedef struct {
    LIST(work_corner_t) corners;
    int ends[2], end_count; // the corners at chosen notches
} outline_t;

static void note_end(outline_t *outline)
{
    if (outline->end_count < 2)
        outline->ends[outline->end_count] = outline->corners.count - 1;
    outline->end_count++;
}

static void trace_outline(arena_t *arena, const knife_t *knife, int face, const notches_t *notches,
                          const int *new_points, outline_t *outline)
{
    const work_face_t own = knife->rework.faces.items[face];
    outline->corners.count = outline->end_count = 0;
    for (int k = 0; k < own.size; k++) {
        const work_corner_t here = knife->rework.corners.items[own.first_corner + k];
        const work_corner_t next = knife->rework.corners.items[own.first_corner + (k + 1) % own.size];
        const int a = face_point(knife, face, k), b = face_point(knife, face, k + 1);
        const int on_point = notch_find(notches, a, a), on_edge = a == b ? -1 : notch_find(notches, a, b);
        PUSH(arena, outline->corners, here);
        if (on_point >= 0 && notches->items[on_point].chosen)
            note_end(outline);
        if (on_edge < 0 || !notches->items[on_edge].chosen)
            continue;
        PUSH(arena, outline->corners,
             {new_points[on_edge], spot_between(knife, knife->pieces.items[face], a < b ? here.origin : next.origin,
                                                a < b ? next.origin : here.origin, &notches->items[on_edge])});
        note_end(outline);
    }
}

static void set_face(knife_t *knife, int face, const outline_t *outline, int first, int size)
{
    knife->rework.faces.items[face].first_corner = knife->rework.corners.count;
    knife->rework.faces.items[face].size = size;
    for (int k = 0; k < size; k++)
        PUSH(knife->arena, knife->rework.corners, outline->corners.items[(first + k) % outline->corners.count]);
    narrow_slack(knife, face);
}

static void split_face(knife_t *knife, int face, const outline_t *outline)
{
    const work_face_t whole = knife->rework.faces.items[face];
    const int count = outline->corners.count, gap = outline->ends[1] - outline->ends[0];
    if (outline->end_count != 2 || gap == 1 || gap == count - 1) {
        if (count > whole.size)
            set_face(knife, face, outline, 0, count);
        return;
    }
    const piece_t piece = knife->pieces.items[face];
    const int other = knife->pieces.items[face].next = knife->pieces.count;
    PUSH(knife->arena, knife->pieces, piece);
    PUSH(knife->arena, knife->rework.faces, whole);
    set_face(knife, face, outline, outline->ends[0], gap + 1);
    set_face(knife, other, outline, outline->ends[1], count - gap + 1);
}

void knife_cut(knife_t *knife, face_list_t faces, const notches_t *notches)
{
    arena_t *scratch = arena_open(knife->arena);
    int *new_points = NEW(scratch, int, notches->table.count);
    for (int n = 0; n < notches->table.count; n++) {
        const notch_t *notch = &notches->items[n];
        if (!notch->chosen || notch->from == notch->to)
            continue;
        const vec3 place = notch_place(knife, notch);
        new_points[n] = knife->points.count;
        PUSH(knife->arena, knife->points, {new_points[n], INFINITY});
        PUSH(knife->arena, knife->rework.points, {place, {.triangle = -1}});
    }
    outline_t outline = {0};
    for (int i = 0; i < faces.count; i++) {
        trace_outline(scratch, knife, faces.items[i], notches, new_points, &outline);
        split_face(knife, faces.items[i], &outline);
    }
    arena_close(scratch);
}
