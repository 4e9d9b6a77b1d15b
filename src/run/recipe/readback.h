// Reads an export back before it is written, and compares it with the document that it was made from.
#pragma once

#include "run/chain.h"

typedef enum { READBACK_NOT_POSSIBLE, READBACK_MATCHES, READBACK_DIFFERS } readback_t;

// `files` has the model last. Each difference is a finding.
readback_t read_back(const chain_t *chain, const file_set_t *files);
