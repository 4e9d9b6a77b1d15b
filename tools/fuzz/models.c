// The readers of glTF, VRM, FBX, OBJ, MTL, PLY, STL, 3MF and BVH. Whatever one accepts also goes through a writer.
#include "base/folder.h"
#include "fuzz/trial.h"
#include "io/3mf/archive.h"
#include "io/io.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const OUTPUTS[] = {"a.glb", "a.fbx", "a.obj",  "a.usda", "a.ply",
                                      "a.3mf", "a.stl", "a.gltf", "a.vrm"};

// A zip's checksum would refuse every change to its XML, and an MTL is read only for an OBJ.
static bytes_t as_model(arena_t *arena, bytes_t input)
{
    if (bytes_match(input, 0, "<"))
        return archive_pack(arena, &(archive_entry_t){"3D/3dmodel.model", input}, 1);
    if (!bytes_match(input, 0, "newmtl"))
        return input;
    folder_remove("out/a.mtl");
    file_write(arena, "out/a.mtl", &input, 1);
    return bytes_of_text("mtllib out/a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n");
}

void fuzz(arena_t *arena, bytes_t input)
{
    findings_t findings = {.arena = arena};
    const read_options_t options = {.limits = {.file_size = 1 << 24, .triangles = 100000, .nesting = 256}};
    const document_t *document = io_parse(arena, "model", as_model(arena, input), &options, &findings);
    const char *fault = document_check(arena, document);
    if (fault) {
        (void)fprintf(stderr, "the reader let this through: %s\n", fault);
        abort();
    }
    io_encode(arena, document, OUTPUTS[input.size % COUNT_OF(OUTPUTS)], NULL, &findings, &(file_set_t){0});
}
