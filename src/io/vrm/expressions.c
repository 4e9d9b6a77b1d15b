// Expressions from morph targets that have VRM's, VRoid's, Oculus's or ARKit's names.
#include "io/vrm/avatar.h"

typedef struct {
    const char *ending; // of the target's name, in lower case and with no punctuation
    float weight;
} term_t;

typedef struct {
    const char *preset;
    term_t terms[4];
} recipe_t;

// clang-format off
// Of a preset's recipes, the first whose first term the model has is used.
static const recipe_t RECIPES[] = {
    // VRoid
    {"aa", {{"fclmtha", 1}}}, {"ih", {{"fclmthi", 1}}}, {"ou", {{"fclmthu", 1}}}, {"ee", {{"fclmthe", 1}}},
    {"oh", {{"fclmtho", 1}}}, {"blink", {{"fcleyeclose", 1}}}, {"blinkLeft", {{"fcleyeclosel", 1}}},
    {"blinkRight", {{"fcleyecloser", 1}}}, {"happy", {{"fclalljoy", 1}}}, {"angry", {{"fclallangry", 1}}},
    {"sad", {{"fclallsorrow", 1}}}, {"relaxed", {{"fclallfun", 1}}}, {"surprised", {{"fclallsurprised", 1}}},
    {"neutral", {{"fclallneutral", 1}}},
    // Oculus, as Ready Player Me and VRChat spell it
    {"aa", {{"visemeaa", 1}}}, {"ih", {{"visemeih", 1}}}, {"ih", {{"visemei", 1}}}, {"ou", {{"visemeou", 1}}},
    {"ou", {{"visemeu", 1}}}, {"ee", {{"visemee", 1}}}, {"oh", {{"visemeoh", 1}}}, {"oh", {{"visemeo", 1}}},
    {"aa", {{"vrcvaa", 1}}}, {"ih", {{"vrcvih", 1}}}, {"ou", {{"vrcvou", 1}}}, {"ee", {{"vrcve", 1}}},
    {"ee", {{"vrcvee", 1}}}, {"oh", {{"vrcvoh", 1}}},
    {"blink", {{"blinkleft", 1}, {"blinkright", 1}}}, {"blinkLeft", {{"blinkleft", 1}}},
    {"blinkRight", {{"blinkright", 1}}},
    // ARKit, whose eyeBlinkLeft ends as those do
    {"aa", {{"jawopen", 0.7f}}},
    {"ih", {{"mouthstretchleft", 0.5f}, {"mouthstretchright", 0.5f}, {"jawopen", 0.15f}}},
    {"ou", {{"mouthpucker", 0.9f}, {"jawopen", 0.1f}}},
    {"ee", {{"mouthstretchleft", 0.7f}, {"mouthstretchright", 0.7f}, {"jawopen", 0.35f}}},
    {"oh", {{"mouthfunnel", 0.7f}, {"jawopen", 0.4f}}},
    {"happy", {{"mouthsmileleft", 1}, {"mouthsmileright", 1}, {"cheeksquintleft", 0.5f}, {"cheeksquintright", 0.5f}}},
    {"angry", {{"browdownleft", 1}, {"browdownright", 1}, {"nosesneerleft", 0.5f}, {"nosesneerright", 0.5f}}},
    {"sad", {{"mouthfrownleft", 1}, {"mouthfrownright", 1}, {"browinnerup", 0.8f}}},
    {"relaxed", {{"mouthsmileleft", 0.4f}, {"mouthsmileright", 0.4f}}},
    {"surprised", {{"eyewideleft", 1}, {"eyewideright", 1}, {"browinnerup", 1}, {"jawopen", 0.3f}}},
    {"lookUp", {{"eyelookupleft", 1}, {"eyelookupright", 1}}},
    {"lookDown", {{"eyelookdownleft", 1}, {"eyelookdownright", 1}}},
    {"lookLeft", {{"eyelookoutleft", 1}, {"eyelookinright", 1}}},
    {"lookRight", {{"eyelookinleft", 1}, {"eyelookoutright", 1}}},
};
// clang-format on

// A last word of L or R is spelt out as well, so that eyeBlink_L is eyeBlinkLeft.
static bool name_ends_in(const char *name, const char *ending)
{
    char plain[160];
    size_t length = 0;
    const size_t size = strlen(name), wanted = strlen(ending);
    for (const char *at = name + (size > 128 ? size - 128 : 0); *at; at++) {
        const char letter = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);
        if (letter >= 'a' && letter <= 'z')
            plain[length++] = letter;
    }
    if (length >= wanted && memcmp(plain + length - wanted, ending, wanted) == 0)
        return true;
    if (!length || size < 2 || !strchr("_. ", name[size - 2]) || !strchr("lr", plain[length - 1]))
        return false;
    for (const char *rest = plain[length - 1] == 'l' ? "eft" : "ight"; *rest; rest++)
        plain[length++] = *rest;
    return length >= wanted && memcmp(plain + length - wanted, ending, wanted) == 0;
}

bool expression_works(const json_t *vrm, const char *preset)
{
    const json_t *expression = json_get(json_get(json_get(vrm, "expressions"), "preset"), preset);
    return json_count(json_get(expression, "morphTargetBinds")) ||
           json_count(json_get(expression, "materialColorBinds")) ||
           json_count(json_get(expression, "textureTransformBinds"));
}

// Binds every mesh's target of that name, and returns whether there was any.
static bool bind_targets(arena_t *arena, const document_t *document, json_t *vrm, const char *const place[2],
                         term_t term, bool whole_name)
{
    bool found = false;
    for (int n = 0; n < document->nodes.count; n++) {
        const int m = document->nodes.items[n].mesh;
        for (int t = 0; m >= 0 && t < document->meshes.items[m].target_count; t++) {
            const char *name = mesh_target_name(&document->meshes.items[m], t);
            if (!name || !(whole_name ? text_equal_any_case(name, term.ending) : name_ends_in(name, term.ending)))
                continue;
            json_t *kind = json_open_object(arena, json_open_object(arena, vrm, "expressions"), place[0]);
            json_t *bind = append_to(arena, json_open_object(arena, kind, place[1]), "morphTargetBinds");
            json_put_int(arena, bind, "node", n);
            json_put_int(arena, bind, "index", t);
            json_put_float(arena, bind, "weight", term.weight);
            found = true;
            break;
        }
    }
    return found;
}

// Face trackers look for each of ARKit's shapes as an expression of that name, with a capital.
static void bind_tracked_shapes(arena_t *arena, const document_t *document, json_t *vrm)
{
    static const char *const SHAPES[] = {"BrowInnerUp",    "CheekPuff",       "JawForward",      "JawOpen",
                                         "MouthClose",     "MouthFunnel",     "MouthPucker",     "MouthRollLower",
                                         "MouthRollUpper", "MouthShrugLower", "MouthShrugUpper", "TongueOut"};
    static const char *const PAIRS[] = {"BrowDown",   "BrowOuterUp", "CheekSquint",  "EyeBlink",     "EyeLookDown",
                                        "EyeLookIn",  "EyeLookOut",  "EyeLookUp",    "EyeSquint",    "EyeWide",
                                        "Jaw",        "Mouth",       "MouthDimple",  "MouthFrown",   "MouthLowerDown",
                                        "MouthPress", "MouthSmile",  "MouthStretch", "MouthUpperUp", "NoseSneer"};
    for (int i = -COUNT_OF(SHAPES); i < 2 * COUNT_OF(PAIRS); i++) {
        const char *name = i < 0 ? SHAPES[-1 - i] : arena_format(arena, "%s%s", PAIRS[i / 2], i % 2 ? "Right" : "Left");
        char *ending = arena_format(arena, "%s", name);
        for (char *at = ending; *at; at++)
            *at = (char)(*at < 'a' ? *at - 'A' + 'a' : *at);
        if (!json_get(json_get(json_get(vrm, "expressions"), "custom"), name))
            bind_targets(arena, document, vrm, (const char *[]){"custom", name}, (term_t){ending, 1}, false);
    }
}

void expressions_from_morphs(arena_t *arena, const document_t *document, json_t *vrm)
{
    const bool is_new = !json_get(vrm, "expressions");
    for (const recipe_t *recipe = RECIPES; recipe < RECIPES + COUNT_OF(RECIPES); recipe++) {
        const char *const place[] = {"preset", recipe->preset};
        if (expression_works(vrm, recipe->preset) ||
            bind_targets(arena, document, vrm, place, (term_t){recipe->preset, 1}, true))
            continue;
        for (int i = 0; i < COUNT_OF(recipe->terms) && recipe->terms[i].ending; i++)
            if (!bind_targets(arena, document, vrm, place, recipe->terms[i], false) && i == 0)
                break;
    }
    if (is_new)
        bind_tracked_shapes(arena, document, vrm);
}
