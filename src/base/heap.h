// The process's heap. Only a program may set it up: the library leaves its host's alone.
#pragma once

// For a short run. Faulting in fresh pages is slow and does not run in parallel, so freed memory is kept for reuse, and
// comes in large pages where the system offers them. Call it first thing.
void heap_favour_speed(void);
