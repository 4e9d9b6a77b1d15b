#include "base/heap.h"

#include <stdint.h>
#include <stdlib.h>

#if defined(__GLIBC__) && defined(__linux__)
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGEST_REUSED = 16 << 20, RESERVE = 256 << 20, LARGE_PAGE = 2 << 20 };

void heap_favour_speed(void)
{
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, LARGEST_REUSED);
    mallopt(M_TRIM_THRESHOLD, 2 * RESERVE);
    mallopt(M_TOP_PAD, RESERVE);
    char *start = sbrk(0);
    void *volatile growth = malloc(LARGE_PAGE); // makes the heap take its reserve now
    free(growth);
    start += -(uintptr_t)start % LARGE_PAGE;
    const char *end = sbrk(0);
    if (end > start)
        (void)madvise(start, (size_t)(end - start), MADV_HUGEPAGE);
}
#else
void heap_favour_speed(void)
{
}
#endif
