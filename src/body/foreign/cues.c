#include "body/foreign/cues.h"

#include "base/context.h"

#include <string.h>

enum { LONGEST_NAME = 96 };

// A name's letters in lower case, with the places where its words start and end.
typedef struct {
    char letters[LONGEST_NAME + 1];
    bool boundary[LONGEST_NAME + 1];
    int length;
} spelt_t;

// Stems are parted by spaces, and begin where a word does. One that ends in a full stop must end where a word does.
// The first row that matches counts.
static const struct {
    const char *stems;
    part_t part;
    segment_t segment;
    int digit;
} meanings[] = {
    {"eyelid eyebrow eyeblink eyelash brow. lid. lip. lips. cheek tongue teeth tooth nose snout ear. ears. horn "
     "antenna "
     "hair ponytail pigtail braid beard whisker tusk cape cloak skirt coat dress scarf sleeve breast bust. pectoral. "
     "belly stomach mandible. fang pedipalp palp proboscis shield sword upperjaw",
     PART_EXTRA, SEGMENT_UNKNOWN, 0},
    {"feather", PART_WING, SEGMENT_DIGIT, 0},
    {"wing", PART_WING, SEGMENT_UNKNOWN, 0},
    {"fin. fins. flipper fluke", PART_FIN, SEGMENT_UNKNOWN, 0},
    {"tail", PART_TAIL, SEGMENT_UNKNOWN, 0},
    {"toe ball. footfinger footthumb", PART_LEG, SEGMENT_DIGIT, 0},
    {"thumb", PART_ARM, SEGMENT_DIGIT, 1},
    {"metacarp carpal palm fingerbase inhand", PART_ARM, SEGMENT_PALM, 0},
    {"index", PART_ARM, SEGMENT_DIGIT, 2},
    {"pinky pinkie little", PART_ARM, SEGMENT_DIGIT, 5},
    {"ring.", PART_ARM, SEGMENT_DIGIT, 4},
    {"finger", PART_ARM, SEGMENT_DIGIT, 0},
    {"hand. wrist", PART_ARM, SEGMENT_HAND, 0},
    {"foot. feet ankle paw. hoof", PART_LEG, SEGMENT_HAND, 0},
    {"forearm lowerarm lowarm armlower elbow radius ulna", PART_ARM, SEGMENT_LOWER, 0},
    {"lowerleg lowleg leglower calf shin. knee tibia", PART_LEG, SEGMENT_LOWER, 0},
    {"clavicle collar scap", PART_CLAVICLE, SEGMENT_GIRDLE, 0},
    {"upperarm uparm armupper humer shldr bicep", PART_ARM, SEGMENT_UPPER, 0},
    {"upperleg upleg legupper thigh femur", PART_LEG, SEGMENT_UPPER, 0},
    {"shoulder.", PART_CLAVICLE, SEGMENT_UNKNOWN, 0},
    {"arm.", PART_ARM, SEGMENT_UNKNOWN, 0},
    {"leg. legs. foreleg hindleg", PART_LEG, SEGMENT_UNKNOWN, 0},
    {"jaw chin. mouthlower lowermouth", PART_JAW, SEGMENT_UNKNOWN, 0},
    {"eye. eyeball", PART_EYE, SEGMENT_UNKNOWN, 0},
    {"neck lowerneck upperneck", PART_NECK, SEGMENT_UNKNOWN, 0},
    {"head skull", PART_HEAD, SEGMENT_UNKNOWN, 0},
    {"hip. hips hipjoint pelvis lowertorso", PART_SPINE, SEGMENT_GIRDLE, 0},
    {"spine chest torso waist abdomen thorax lowerback", PART_SPINE, SEGMENT_UNKNOWN, 0},
    {"root. reference master", PART_ROOT, SEGMENT_UNKNOWN, 0},
};

static bool is_capital(char letter)
{
    return letter >= 'A' && letter <= 'Z';
}

static bool is_small(char letter)
{
    return letter >= 'a' && letter <= 'z';
}

// Leaves out a namespace, such as "mixamorig:" or "Armature|".
static spelt_t spell(const char *name)
{
    for (const char *at = name; *at; at++)
        if ((*at == ':' || *at == '|') && strlen(at) > 2)
            name = at + 1;
    spelt_t spelt = {.boundary = {true}};
    for (int i = 0; name[i] && spelt.length < LONGEST_NAME; i++) {
        const bool capital = is_capital(name[i]), letter = capital || is_small(name[i]);
        if (!letter || (capital && i && (is_small(name[i - 1]) || is_small(name[i + 1]))))
            spelt.boundary[spelt.length] = true;
        if (letter)
            spelt.letters[spelt.length++] = (char)(capital ? name[i] - 'A' + 'a' : name[i]);
    }
    spelt.boundary[spelt.length] = true;
    static const char *const glued[] = {"mixamorig", "left", "right"}; // the next word may follow with no mark
    for (int i = 0; i < spelt.length; i++)
        for (int g = 0; spelt.boundary[i] && g < COUNT_OF(glued); g++)
            if (strncmp(spelt.letters + i, glued[g], strlen(glued[g])) == 0)
                spelt.boundary[(size_t)i + strlen(glued[g])] = true;
    return spelt;
}

static bool has(const spelt_t *name, const char *stems)
{
    while (*stems) {
        const size_t length = strcspn(stems, ". ");
        for (size_t i = 0; i + length <= (size_t)name->length; i++)
            if (name->boundary[i] && strncmp(name->letters + i, stems, length) == 0 &&
                (stems[length] != '.' || name->boundary[i + length]))
                return true;
        stems += length + strspn(stems + length, ". ");
    }
    return false;
}

static int meaning_of(const spelt_t *name)
{
    for (int i = 0; i < COUNT_OF(meanings); i++)
        if (has(name, meanings[i].stems))
            return i;
    return -1;
}

cue_t cue_of(const char *name)
{
    spelt_t spelt = spell(name);
    int meaning = meaning_of(&spelt);
    if (meaning < 0 && (spelt.letters[0] == 'l' || spelt.letters[0] == 'r') &&
        !spelt.boundary[1]) { // as in CMU's "lfemur"
        spelt.boundary[1] = true;
        meaning = meaning_of(&spelt);
        spelt.boundary[1] = meaning >= 0;
    }
    cue_t cue = {
        .socket = has(&spelt, "socket slot. handslot attach prop. weapon"),
        .marker = has(&spelt, "end. leaf nub. tip."),
        .facial = has(&spelt, "eyelid eyebrow eyeblink eyelash brow. lid. lip. lips. mouth cheek tongue teeth tooth "
                              "nose nostril snout upperjaw"),
        .control = has(&spelt, "pole. target mch. org. vis. tweak footsteps centerofmass interaction"),
        .goal = has(&spelt, "ik. fk. ctrl control"),
        .deformer = has(&spelt, "def."),
    };
    if (meaning >= 0) {
        cue.part = meanings[meaning].part;
        cue.segment = meanings[meaning].segment;
        cue.digit = meanings[meaning].digit;
    }
    // "Middle" also names an insect's second legs.
    const bool finger = cue.part == PART_NONE || (cue.part == PART_ARM && cue.segment >= SEGMENT_HAND);
    if (finger && cue.segment != SEGMENT_PALM && !cue.digit && has(&spelt, "middle mid.")) {
        cue.segment = SEGMENT_DIGIT;
        cue.digit = 3;
    }
    cue.twist = cue.part != PART_NECK && cue.part != PART_SPINE && has(&spelt, "twist roll. sharebone");
    const bool left = has(&spelt, "left l. lf. fl. bl."), right = has(&spelt, "right r. rt. fr. br.");
    if (left != right)
        cue.side = left ? SIDE_LEFT : SIDE_RIGHT;
    return cue;
}
