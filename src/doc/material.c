#include "doc/material.h"

material_t material_plain(const char *name)
{
    material_t material = {.name = name, .color = {1, 1, 1, 1}, .roughness = 1, .alpha_cutoff = 0.5f};
    for (int i = 0; i < MAP_COUNT; i++)
        material.maps[i].texture = -1;
    return material;
}
