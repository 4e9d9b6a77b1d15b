// Arbitrary small meshes through the stages. An input is a command, a scale, and then records of triangles and boxes.
#include "base/buffer.h"
#include "base/file.h"
#include "base/folder.h"
#include "fuzz/trial.h"

#define MESH "out/mesh.obj"

static const char *const COMMANDS[] = {
    "inspect",
    "inspect --kind mechanical",
    "repair --solidify",
    "repair --watertight --cells 1000",
    "repair --free-limbs --plan biped",
    "normalize --height 1",
    "parts --kind mechanical --as-bones",
    "parts --kind deforming --materials",
    "rig --twist --sockets",
    "rig --plan biped --names unreal --format vrm",
    "rig --plan octopod --max-joints 12",
    "rig --plan chain",
    "rig --like rigged.glb",
    "skin --copy-weights rigged.glb",
    "pose --plan quadruped --rest neutral",
    "correctives --plan biped",
    "retopo --kind static --faces 100 --no-bake",
    "retopo --kind deforming --plan biped --joints-only",
    "unwrap --texture-size 64",
    "bake --texture-size 64",
    "lod --levels 50%,4",
    "animate --kind deforming --plan hexapod --clips walk,attack --fps 8",
    "animate --kind deforming --plan avian --clips fly,defeat --fps 8",
    "animate --kind mechanical --fps 8",
    "retarget --plan serpentine --motion rigged.glb",
    "review",
    "render --size 32 --faults --wireframe",
    "convert --min-wall 0.1 --base --format 3mf",
    "make --clips idle --fps 8 --texture-size 64",
};
static const double SCALES[] = {0.01, 0.01, 0.01, 1, 1e-7, 1e7, 1e-30, 1e30};

// Bit i of a corner's number chooses the end of axis i.
static const int BOX[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};

typedef struct {
    uint8_t kind;
    int8_t place[3];
    uint8_t others[3]; // a box's size, or how many points back a face's other corners are
} record_t;

static void add_box(buffer_t *text, const record_t *record, double scale)
{
    for (unsigned corner = 0; corner < 8; corner++) {
        buffer_text(text, "v");
        for (unsigned axis = 0; axis < 3; axis++)
            buffer_format(text, " %g",
                          scale * (record->place[axis] + (int)(corner >> axis & 1U) * record->others[axis]));
        buffer_text(text, "\n");
    }
    for (int f = 0; f < COUNT_OF(BOX); f++)
        buffer_format(text, "f %d %d %d %d\n", BOX[f][0] - 8, BOX[f][1] - 8, BOX[f][2] - 8, BOX[f][3] - 8);
}

static void add_face(buffer_t *text, const record_t *record, double scale, int points)
{
    buffer_format(text, "v %g %g %g\nf -1", scale * record->place[0], scale * record->place[1],
                  scale * record->place[2]);
    for (int k = 0; k < (record->kind & 2U ? 3 : 2); k++)
        buffer_format(text, " %d", -1 - record->others[k] % points);
    buffer_text(text, "\n");
}

void fuzz(arena_t *arena, bytes_t input)
{
    if (input.size < 2)
        return;
    const double scale = SCALES[input.data[1] % COUNT_OF(SCALES)];
    buffer_t text = {.arena = arena};
    int points = 0;
    for (size_t at = 2; at + sizeof(record_t) <= input.size; at += sizeof(record_t)) {
        const record_t *record = (const record_t *)(input.data + at);
        buffer_text(&text, record->kind >= 240 ? "o\n" : "");
        points += record->kind & 1U ? 8 : 1;
        if (record->kind & 1U)
            add_box(&text, record, scale);
        else
            add_face(&text, record, scale, points);
    }
    folder_remove(MESH); // replacing it would wait for the disk
    file_write(arena, MESH, (bytes_t[]){buffer_bytes(&text)}, 1);
    trial_run(arena, arena_format(arena, "%s " MESH, COMMANDS[input.data[0] % COUNT_OF(COMMANDS)]));
}
