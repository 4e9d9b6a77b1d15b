// What may be asked of a VRM file. All zero keeps what the model has, or else gives 1.0 with no rights granted.
#pragma once

#include "body/hints.h"

typedef enum { VRM_VERSION_1, VRM_VERSION_0 } vrm_version_t;

typedef enum {
    VRM_LICENCE_KEEP,
    VRM_LICENCE_RESERVED,
    VRM_LICENCE_CC0,
    VRM_LICENCE_CC_BY,
    VRM_LICENCE_CC_BY_NC
} vrm_licence_t;

typedef enum {
    VRM_PERMIT_EVERYONE, // may perform as the avatar
    VRM_PERMIT_LICENSEES,
    VRM_PERMIT_PROFIT, // of individuals
    VRM_PERMIT_COMMERCIAL,
    VRM_PERMIT_REDISTRIBUTION,
    VRM_PERMIT_MODIFICATION,
    VRM_PERMIT_VIOLENCE,
    VRM_PERMIT_SEXUAL,
    VRM_PERMIT_POLITICAL,
    VRM_PERMIT_ANTISOCIAL,
    VRM_PERMIT_NO_CREDIT,
    VRM_PERMIT_COUNT,
} vrm_permit_t;

typedef struct vrm_options {
    int version; // a vrm_version_t
    const char *title, *author, *contact, *licence_url;
    int licence;      // a vrm_licence_t
    unsigned permits; // a bit for each vrm_permit_t, granted on top of the licence
    bool expressions, toon;
    face_hints_t face;
} vrm_options_t;
