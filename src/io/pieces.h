// A file as the runs of bytes that make it up, so that large arrays are written from where they lie.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

typedef LIST(bytes_t) pieces_t;
