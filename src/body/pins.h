// Joints that the user has placed, and the rest fitted around them.
#pragma once

#include "body/draft.h"
#include "body/fit.h"

// Before fitting: moves the landmarks that pins stand for, and makes sure of the parts that they name.
void pin_marks(draft_t *draft, const pin_t *pins, int count);

// After it: puts each pinned joint in its place, and those between follow. Fails on a role that the body lacks.
void pin_joints(draft_t *draft, const pin_t *pins, int count);
