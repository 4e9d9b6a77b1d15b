// Pieces of a character's surface, and what carries them.
#include "surface/parts/gear.h"

#include "body/words.h"
#include "geom/edges.h"
#include "geom/sets.h"

float piece_triangle_area(const partition_t *partition, int triangle)
{
    const vec3 a = corner_place(partition, 3 * triangle);
    return v3_length(v3_cross(v3_sub(corner_place(partition, 3 * triangle + 1), a),
                              v3_sub(corner_place(partition, 3 * triangle + 2), a))) /
           2;
}

vec3 piece_triangle_middle(const partition_t *partition, int triangle)
{
    const vec3 two = v3_add(corner_place(partition, 3 * triangle), corner_place(partition, 3 * triangle + 1));
    return v3_scale(v3_add(two, corner_place(partition, 3 * triangle + 2)), 1 / 3.0f);
}

pieces_t body_pieces(arena_t *arena, const partition_t *partition, const bool *chosen)
{
    const soup_t *soup = &partition->gathered.soup;
    const int *point_of = partition->surface.point_of;
    int *sets = sets_create(arena, partition->surface.point_count), *piece_of = NEW(arena, int, soup->triangle_count);
    for (int c = 0; c < 3 * soup->triangle_count; c++)
        if (chosen ? chosen[c / 3] : !partition->part_of[c / 3])
            sets_join(sets, point_of[soup->corners[c]], point_of[soup->corners[next_corner(c)]]);
    const int count = sets_number(sets, partition->surface.point_count);
    for (int t = 0; t < soup->triangle_count; t++)
        piece_of[t] = (chosen ? chosen[t] : !partition->part_of[t]) ? sets[point_of[soup->corners[3 * t]]] : count;
    const fans_t members = point_fans(arena, piece_of, soup->triangle_count, count + 1);
    pieces_t pieces = {0};
    for (int p = 0; p < count; p++) {
        piece_t piece = {members.corners + members.starts[p],
                         members.starts[p + 1] - members.starts[p],
                         0,
                         {v3(INFINITY, INFINITY, INFINITY), v3(-INFINITY, -INFINITY, -INFINITY)}};
        for (int i = 0; i < 3 * piece.count; i++) {
            const vec3 place = corner_place(partition, 3 * piece.triangles[i / 3] + i % 3);
            piece.extent = extent_with(piece.extent, place);
            piece.area += i % 3 ? 0 : piece_triangle_area(partition, piece.triangles[i / 3]);
        }
        if (piece.area > 0)
            PUSH(arena, pieces, piece);
    }
    return pieces;
}

int add_gear(arena_t *arena, partition_t *partition, const char *name, vec3 pivot)
{
    return partition_add(arena, partition, (planned_part_t){name, 0, -1, {.type = MOVE_FIXED}, .pivot = pivot});
}

void give_piece(partition_t *partition, const piece_t *piece, int part)
{
    for (int i = 0; i < piece->count; i++)
        partition->part_of[piece->triangles[i]] = part;
}

static bool is_socket(role_t role)
{
    return role.part == PART_NONE || role.use == USE_SOCKET;
}

int carrying_bone(const wearer_t *wearer, int joint)
{
    const joint_t *joints = wearer->skeleton.joints.items;
    while (joint >= 0 && (is_socket(joints[joint].role) || joints[joint].role.part == PART_EXTRA ||
                          joints[joint].role.digit || joints[joint].role.use != USE_BONE))
        joint = joints[joint].parent;
    return joint;
}

float carried_share(const partition_t *partition, const wearer_t *wearer, const piece_t *piece, int bone,
                    bool by_socket)
{
    float area = 0;
    for (int i = 0; i < piece->count; i++) {
        const int joint = wearer->joint_of[piece->triangles[i]];
        if (joint >= 0 && carrying_bone(wearer, joint) == bone &&
            (!by_socket || is_socket(wearer->skeleton.joints.items[joint].role)))
            area += piece_triangle_area(partition, piece->triangles[i]);
    }
    return area / piece->area;
}

bool piece_is_called(const partition_t *partition, const piece_t *piece, const char *const *words)
{
    const document_t *document = partition->document;
    const span_t *span = &partition->gathered.spans[span_of_triangle(&partition->gathered, piece->triangles[0])];
    const int material = span_primitive(document, span)->material;
    const char *object = document->nodes.items[span->node].name;
    const char *stuff = material < 0 ? NULL : document->materials.items[material].name;
    return (object && name_find_word(object, words, NULL)) || (stuff && name_find_word(stuff, words, NULL));
}
