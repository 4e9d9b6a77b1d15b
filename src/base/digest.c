#include "base/digest.h"

#define XXH_STATIC_LINKING_ONLY // for a state on the stack, whose layout only the inlined code may rely on
#define XXH_INLINE_ALL
#include <xxhash.h>

const char *digest_of(arena_t *arena, const bytes_t *pieces, int count)
{
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    for (int i = 0; i < count; i++)
        XXH3_128bits_update(&state, pieces[i].data, pieces[i].size);
    const XXH128_hash_t hash = XXH3_128bits_digest(&state);
    return arena_format(arena, "%016llx%016llx", (unsigned long long)hash.high64, (unsigned long long)hash.low64);
}
