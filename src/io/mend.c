#include "io/mend.h"

static void clamp_factors(reading_t *reading, float *factors, int count)
{
    for (int i = 0; i < count; i++)
        if (!(factors[i] >= 0 && factors[i] <= 1)) {
            factors[i] = clamp(factors[i], 0, 1);
            reading_mended(reading, "a material's factor was brought between 0 and 1");
        }
}

// White stands in well enough for a colour, but would tilt normals and make a surface glow.
static void drop_missing_maps(const document_t *document, material_t *material)
{
    for (map_kind_t kind = 0; kind < MAP_COUNT; kind++) {
        const int texture = material->maps[kind].texture;
        const int image = texture >= 0 ? document->textures.items[texture].image : -1;
        if (image < 0 || !document->images.items[image].missing)
            continue;
        material->maps[kind].texture = -1;
        if (kind == MAP_EMISSIVE)
            memset(material->emissive, 0, sizeof material->emissive);
    }
}

void mend_document(reading_t *reading, document_t *document)
{
    for (int m = 0; m < document->materials.count; m++) {
        material_t *material = &document->materials.items[m];
        clamp_factors(reading, material->color, 4);
        clamp_factors(reading, material->emissive, 3);
        clamp_factors(reading, &material->metallic, 1);
        clamp_factors(reading, &material->roughness, 1);
        material->alpha_cutoff = greater(material->alpha_cutoff, 0);
        drop_missing_maps(document, material);
    }
    mend_vertices(reading, document);
    mend_skins(reading, document);
    mend_clips(reading, document);
}
