// The declaration of `sinew studio`, which every build has.
#include "queue/queue.h"
#include "studio/studio.h"

static const sinew_option_info options[] = {
    {"port", SINEW_OPTION_INTEGER, "N", "The port to listen on, at 127.0.0.1; 0 is any free one.", .preset = "0",
     .high = 65535},
    {"folder", SINEW_OPTION_FOLDER, "DIR",
     .help = "Where the studio keeps its models and edits. Without it, sinew/studio in your state folder."},
    {"no-browser", SINEW_OPTION_FLAG, .help = "Only print the page's address."},
    {"max-upload-mib", SINEW_OPTION_INTEGER, "MIB", "Refuse a dropped file that is larger.", .preset = "1024", .low = 1,
     .high = 1 << 20},
    QUEUE_OPTION,
};

const front_t studio_front = {
    .info = {"studio", "Check, rig, paint, animate and export in your browser.",
             "Opens a page that only this computer can reach, and serves it until Ctrl-C. Your files are never "
             "changed: the studio works on copies, and keeps them with your edits for the next time.",
             "sinew studio hero.glb"},
    .operands = "[MODEL]",
    .options = options,
    .option_count = COUNT_OF(options),
    .run = studio_serve,
};
