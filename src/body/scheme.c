#include "body/scheme.h"

const char *const names_choices[NAMES_COUNT + 1] = {
    [NAMES_AUTO] = "auto", [NAMES_MIXAMO] = "mixamo", [NAMES_TRIPO] = "tripo", [NAMES_PLAIN] = "plain"};

#define ANY 0U
#define ONLY(plan) (1U << (plan))

static const name_rule_t mixamo_rules[] = {
    {".twist[*]", "{b}Twist", ANY},
    {".socket", "{b}_Socket", ANY},
    {"root", "mixamorig:Root", ANY},
    {"spine[0]", "mixamorig:Hips", ANY},
    {"spine[*]", "mixamorig:Spine{m}", ANY},
    {"neck[*]", "mixamorig:Neck{n}", ANY},
    {"head", "mixamorig:Head", ANY},
    {"head.end", "mixamorig:HeadTop_End", ANY},
    {"jaw", "mixamorig:Jaw", ANY},
    {"eye.*", "mixamorig:{S}Eye", ANY},
    {"tail[*]", "mixamorig:Tail{I}", ANY},
    {"clavicle[*].*", "mixamorig:{S}Shoulder{p}", ANY},
    {"arm[*].*[0]", "mixamorig:{S}Arm{p}", ANY},
    {"arm[*].*[1]", "mixamorig:{S}ForeArm{p}", ANY},
    {"arm[*].*[2]", "mixamorig:{S}Hand{p}", ANY},
    {"arm[*].*[*]", "mixamorig:{S}Hand{p}_{I}", ANY},
    {"arm[*].*.digit[*][*]", "mixamorig:{S}Hand{p}{F}{I}", ANY},
    {"arm[*].*.digit[*].end", "mixamorig:{S}Hand{p}{F}{I}", ANY},
    {"leg[*].*[0]", "mixamorig:{S}UpLeg{p}", ANY},
    {"leg[*].*[1]", "mixamorig:{S}Leg{p}", ANY},
    {"leg[*].*[2]", "mixamorig:{S}Foot{p}", ANY},
    {"leg[*].*[3]", "mixamorig:{S}ToeBase{p}", ANY},
    {"leg[*].*[*]", "mixamorig:{S}Toe{p}_{I}", ANY},
    {"leg[*].*.end", "mixamorig:{S}Toe{p}_End", ANY},
    {"leg[*].*.digit[*][*]", "mixamorig:{S}Foot{p}Toe{D}_{I}", ANY},
    {"wing[*].*[*]", "mixamorig:{S}Wing{p}_{I}", ANY},
    {"wing[*].*.digit[*][*]", "mixamorig:{S}Wing{p}Finger{D}_{I}", ANY},
    {"fin[*].*[*]", "mixamorig:{S}Fin{p}_{I}", ANY},
    {"extra[*][*]", "mixamorig:Extra{P}_{I}", ANY},
    {".end", "{b}_End", ANY},
    {NULL, "mixamorig:Bone{j}", ANY},
};

static const name_rule_t tripo_biped_rules[] = {
    {".twist[*]", "{b}Twist0{T}", ANY},
    {".socket", "{b}_Socket", ANY},
    {"root", "Root", ANY},
    {"spine[0]", "Hip", ANY},
    {"spine[0].link", "Pelvis", ANY},
    {"spine[1]", "Waist", ANY},
    {"spine[*]", "Spine0{m}", ANY},
    {"neck[*]", "NeckTwist0{I}", ANY},
    {"head", "Head", ANY},
    {"tail[*]", "Tail_{i}", ANY},
    {"clavicle[*].*", "{L}_Clavicle{p}", ANY},
    {"arm[*].*[0]", "{L}_Upperarm{p}", ANY},
    {"arm[*].*[1]", "{L}_Forearm{p}", ANY},
    {"arm[*].*[2]", "{L}_Hand{p}", ANY},
    {"leg[*].*[0]", "{L}_Thigh{p}", ANY},
    {"leg[*].*[1]", "{L}_Calf{p}", ANY},
    {"leg[*].*[2]", "{L}_Foot{p}", ANY},
    {"leg[*].*[3]", "{L}_ToeBase{p}", ANY},
    {"wing[*].*[*]", "{L}_Wing{p}_{i}", ANY},
    {NULL, "bone_{j}", ANY},
};

static const name_rule_t tripo_rules[] = {
    {".twist[*]", "{b}_Twist", ANY},
    {".socket", "{b}_Socket", ANY},
    {"root", "tripo::Root", ANY},
    {"spine[*]", "tripo::Spine_{i}", ANY},
    {"neck[*]", "tripo::Head_{d}", ANY},
    {"head", "tripo::Head_{d}", ANY},
    {"tail[*]", "tripo::Tail_{i}", ANY},
    {"clavicle[*].*", "tripo::{r}_{S}_Limb_{d}", ANY},
    {"*[*].left[*]", "tripo::{r}_{S}_Limb_{d}", ANY},
    {"*[*].right[*]", "tripo::{r}_{S}_Limb_{d}", ANY},
    {NULL, "bone_{j}", ANY},
};

static const name_rule_t plain_rules[] = {
    {".twist[*]", "{b}_twist", ANY},
    {".socket", "{b}_socket", ANY},
    {".end", "{b}_end", ANY},
    {"root", "root", ANY},
    {"spine[*]", "chain_{I}", ONLY(PLAN_CHAIN)},
    {"spine[0]", "pelvis", ANY},
    {"spine[*]", "spine_{i}", ANY},
    {"neck[*]", "neck_{I}", ANY},
    {"head", "head", ANY},
    {"jaw", "jaw", ANY},
    {"eye.*", "eye_{s}", ANY},
    {"tail[*]", "tail_{I}", ANY},
    {"clavicle[*].*", "clavicle{p}_{s}", ANY},
    {"arm[*].*[0]", "upper_arm{p}_{s}", ANY},
    {"arm[*].*[1]", "forearm{p}_{s}", ANY},
    {"arm[*].*[2]", "hand{p}_{s}", ANY},
    {"arm[*].*[*]", "arm{p}_{I}_{s}", ANY},
    {"arm[*].*.digit[*][*]", "{f}{p}_{I}_{s}", ANY},
    {"leg[*].*[*]", "leg{P}_{I}_{s}", ONLY(PLAN_OCTOPOD)},
    {"leg[*].*[0]", "{w}upper_leg_{s}", ANY},
    {"leg[*].*[1]", "{w}lower_leg_{s}", ANY},
    {"leg[*].*[2]", "{w}foot_{s}", ANY},
    {"leg[*].*[3]", "{w}toes_{s}", ANY},
    {"leg[*].*[*]", "{w}leg_{I}_{s}", ANY},
    {"leg[*].*.digit[*][*]", "{w}toe{D}_{I}_{s}", ANY},
    {"wing[*].*[*]", "wing{p}_{I}_{s}", ANY},
    {"wing[*].*.digit[*][*]", "wing{p}_finger{D}_{I}_{s}", ANY},
    {"fin[*].*[*]", "fin{p}_{I}_{s}", ANY},
    {"extra[*][*]", "extra{P}_{I}", ANY},
    {NULL, "bone_{j}", ANY},
};

const scheme_t *scheme_for(names_t names, plan_t plan)
{
    static const scheme_t mixamo_biped = {mixamo_rules, .level_head = true};
    static const scheme_t mixamo = {mixamo_rules, .as_biped = true};
    static const scheme_t tripo_biped = {tripo_biped_rules,    .root = true,        .twist = true,
                                         .no_fingers = true,   .no_markers = true,  .no_extras = true,
                                         .twist_chains = true, .pelvis_link = true, .neck_joints = 2};
    static const scheme_t tripo = {tripo_rules, .root = true, .no_fingers = true, .no_markers = true};
    static const scheme_t plain = {.rules = plain_rules};
    static const struct {
        const scheme_t *biped, *other;
    } schemes[NAMES_COUNT] = {
        [NAMES_AUTO] = {&mixamo_biped, &plain},
        [NAMES_MIXAMO] = {&mixamo_biped, &mixamo},
        [NAMES_TRIPO] = {&tripo_biped, &tripo},
        [NAMES_PLAIN] = {&plain, &plain},
    };
    return plan == PLAN_BIPED ? schemes[names].biped : schemes[names].other;
}
