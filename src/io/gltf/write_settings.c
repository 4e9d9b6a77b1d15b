// Samplers and cameras, which the document carries as JSON. A setting that glTF forbids is left out or made legal.
#include "io/gltf/writer.h"

#include "base/text.h"

#include <float.h>

static void put_sampler(const gltf_writer_t *writer, const json_t *source)
{
    static const struct {
        const char *key;
        int allowed[6];
    } SETTINGS[] = {{"magFilter", {9728, 9729}},
                    {"minFilter", {9728, 9729, 9984, 9985, 9986, 9987}},
                    {"wrapS", {33071, 33648, 10497}},
                    {"wrapT", {33071, 33648, 10497}}};
    json_t *json =
        carry_element(writer->arena, writer->root, "samplers", NULL, source, "magFilter minFilter wrapS wrapT");
    for (int s = 0; s < COUNT_OF(SETTINGS); s++) {
        const double value = json_number(json_get(source, SETTINGS[s].key), -1);
        for (int i = 0; i < COUNT_OF(SETTINGS[s].allowed); i++)
            if (value > 0 && value == SETTINGS[s].allowed[i])
                json_put_int(writer->arena, json, SETTINGS[s].key, SETTINGS[s].allowed[i]);
    }
}

// Returns the setting, having replaced one that is not above `least`. With no fallback, removes it.
static double require_above(arena_t *arena, json_t *lens, const char *key, double least, double fallback)
{
    const double value = json_number(json_get(lens, key), least);
    if (value > least)
        return value;
    if (fallback > least)
        json_put_double(arena, lens, key, fallback);
    else
        json_remove(lens, key);
    return fallback;
}

static void put_camera(const gltf_writer_t *writer, const json_t *source)
{
    arena_t *arena = writer->arena;
    const bool flat = text_equal(json_string(json_get(source, "type"), NULL), "orthographic");
    const char *type = flat ? "orthographic" : "perspective";
    json_t *json = carry_element(arena, writer->root, "cameras", NULL, source, "type perspective orthographic");
    json_put_string(arena, json, "type", type);
    json_t *lens = carry_object(arena, json, type, json_get(source, type), "");
    const double nearest = require_above(arena, lens, "znear", flat ? -DBL_MIN : 0, 0.01);
    require_above(arena, lens, "zfar", nearest, flat ? 2 * nearest + 1000 : 0);
    if (flat) {
        static const char *const HALF_SIZES[] = {"xmag", "ymag"};
        for (int i = 0; i < 2; i++)
            if (json_number(json_get(lens, HALF_SIZES[i]), 0) == 0)
                json_put_int(arena, lens, HALF_SIZES[i], 1);
    } else {
        require_above(arena, lens, "yfov", 0, 0.7);
        require_above(arena, lens, "aspectRatio", 0, 0);
    }
}

void gltf_write_settings(const gltf_writer_t *writer)
{
    const json_t *samplers = json_get(writer->document->source, "samplers");
    const json_t *cameras = json_get(writer->document->source, "cameras");
    for (int i = 0; i < json_count(samplers); i++)
        put_sampler(writer, json_at(samplers, i));
    for (int i = 0; i < json_count(cameras); i++)
        put_camera(writer, json_at(cameras, i));
}
