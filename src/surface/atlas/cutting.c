#include "surface/atlas/cutting.h"

// Areas are shares of the sheet's.
static const double MOST_STRETCH = 0.10;                // over 1, squared, before relaxing
static const double SMALL_AREA = 0.002;                 // a chart this small may stretch twice as much
static const double WORST_STRETCH = 1;                  // however small it is
static const double MOST_WASTE = 0.03, OWN_WASTE = 0.4; // of its box that a chart leaves empty; and of its own area
static const double MOST_LENGTH = 1.05;                 // of that box, in sides of a square of the sheet's area

// The next cut side round the same piece.
static int side_after(const cutting_t *cutting, int side)
{
    for (side = next_corner(side); !cutting->cut[side];)
        side = next_corner(cutting->sheet->twins[side]);
    return side;
}

seams_t list_seams(arena_t *arena, const cutting_t *cutting)
{
    const sheet_t *sheet = cutting->sheet;
    const int *corners = sheet->surface.corners;
    seams_t seams = {0};
    LIST(int) sides = {0};
    for (int first = 0; first < 3 * sheet->surface.triangle_count; first++) {
        if (!cutting->cut[first] || sheet->twins[first] < 0 || cutting->degrees[corners[first]] == 2)
            continue;
        int last = first;
        float cost = 0;
        for (sides.count = 0;; last = side_after(cutting, last)) {
            PUSH(arena, sides, last);
            cost += sheet->costs[last];
            if (cutting->degrees[corners[next_corner(last)]] != 2)
                break;
        }
        if (first < sheet->twins[last])
            PUSH(arena, seams, {COPY(arena, int, sides.items, sides.count), sides.count, cost});
    }
    return seams;
}

void set_seam(cutting_t *cutting, seam_t seam, bool cut)
{
    for (int i = 0; i < seam.count; i++) {
        const int both[2] = {seam.sides[i], cutting->sheet->twins[seam.sides[i]]};
        for (int k = 0; k < 2; k++) {
            cutting->cut[both[k]] = cut;
            cutting->degrees[cutting->sheet->surface.corners[both[k]]] += cut ? 1 : -1;
        }
    }
}

bool chart_serves(arena_t *arena, const sheet_t *sheet, chart_t *chart)
{
    if (!chart->border_count)
        return false;
    chart_flatten(arena, sheet, chart);
    const double allowed = fmin(MOST_STRETCH * (1 + SMALL_AREA * sheet->area / chart->area), WORST_STRETCH);
    if (!(chart_stretch(sheet, chart) <= 1 + allowed))
        return false;
    const chart_box_t box = chart_box(chart);
    const double flat_area = chart_flat_area(chart), scale = chart->area / flat_area; // of areas
    return (box.length * box.width - flat_area) * scale <= MOST_WASTE * sheet->area + OWN_WASTE * chart->area &&
           box.length * sqrt(scale) <= MOST_LENGTH * sqrt(sheet->area) &&
           !outline_crosses(arena, chart->flats, chart->border_count);
}

void adopt_chart(cutting_t *cutting, const chart_t *chart)
{
    for (int i = 0; i < chart->triangle_count; i++)
        cutting->piece_of[chart->triangles[i]] = cutting->pieces.count;
    PUSH(cutting->arena, cutting->pieces, {chart->triangles[0], chart->triangle_count, chart->area, chart->perimeter});
}
