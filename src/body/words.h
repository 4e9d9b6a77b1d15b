// The words of a joint's name, whether they are parted by marks, digits or capitals: "IKFoot_end.L" is ik foot end l.
#pragma once

#include <stdbool.h>

// Where the name has one of `words`, which are in lower case and end with NULL; or NULL. Sets `length` if it is given.
const char *name_find_word(const char *name, const char *const *words, int *length);
