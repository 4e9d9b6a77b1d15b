// The files that users write, each through a command that takes it. An input's first byte says which kind it is.
#include "base/file.h"
#include "base/folder.h"
#include "batch/sheet.h"
#include "fuzz/trial.h"

#define FORM "out/form.json"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): the literals are joined on purpose
static const char *const COMMANDS[128] = {
    ['c'] = "animate rigged.glb --fps 8 --clips form --clip-file " FORM,
    ['f'] = "convert rigged.glb --format vrm --expressions --hints " FORM,
    ['h'] = "rig person.glb --hints " FORM,
    ['i'] = "animate rigged.glb --fps 8 --intent " FORM,
    ['k'] = "polish rigged.glb --contract " FORM,
    ['l'] = "review rigged.glb --contract " FORM,
    ['m'] = "retarget rigged.glb --motion walk.bvh --map " FORM,
    ['n'] = "convert rigged.glb --names " FORM,
    ['o'] = "review rigged.glb --poses " FORM,
    ['p'] = "parts cart.glb --hints " FORM,
    ['r'] = "make cart.glb --recipe " FORM,
    ['t'] = "convert rigged.glb --target " FORM,
    ['w'] = "skin rigged.glb --clean --paint " FORM,
};
// NOLINTEND(bugprone-suspicious-missing-comma)
enum { SHEET = 's' };

void fuzz(arena_t *arena, bytes_t input)
{
    const unsigned kind = input.data[0] % COUNT_OF(COMMANDS);
    if (!COMMANDS[kind] && kind != SHEET)
        return;
    folder_remove(FORM); // replacing it would wait for the disk
    file_write(arena, FORM, (bytes_t[]){bytes_after(input, 1)}, 1);
    if (kind == SHEET)
        sheet_read(arena, &(sheet_t){0}, FORM);
    else
        trial_run(arena, COMMANDS[kind]);
}
