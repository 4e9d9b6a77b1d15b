// A context holds threads, a memory limit and the last error. It must outlive everything made with it, and it serves
// one call at a time: give each of your threads its own.
#pragma once

#include <stddef.h>

#ifdef __cplusplus
#define SINEW_LINKAGE extern "C"
#else
#define SINEW_LINKAGE
#endif
#if defined(_WIN32) && defined(SINEW_BUILDING)
#define SINEW_API SINEW_LINKAGE __declspec(dllexport)
#elif defined(_WIN32)
#define SINEW_API SINEW_LINKAGE
#else
#define SINEW_API SINEW_LINKAGE __attribute__((visibility("default")))
#endif

typedef enum {
    SINEW_OK,
    SINEW_ERROR_USAGE,  // an unknown stage or option, or a value that the option cannot take
    SINEW_ERROR_INPUT,  // a broken file, or a request that this model cannot meet
    SINEW_ERROR_SYSTEM, // a file that cannot be read or written
    SINEW_ERROR_LIMIT,
    SINEW_ERROR_MEMORY,
    SINEW_ERROR_CANCELLED,
} sinew_status;

typedef struct sinew_context sinew_context;

// Called on the calling thread. `fraction` runs from 0 to 1.
typedef void sinew_progress(void *user, const char *step, double fraction);

SINEW_API const char *sinew_version(void);

// Uses one thread a core. Returns NULL if there is no memory.
SINEW_API sinew_context *sinew_context_create(void);
SINEW_API void sinew_context_destroy(sinew_context *context);

// 0 for one a core. Results do not depend on it.
SINEW_API sinew_status sinew_context_set_threads(sinew_context *context, int threads);

// Bytes that Sinew's own allocations may hold together; 0 for no limit.
SINEW_API void sinew_context_set_memory_limit(sinew_context *context, size_t bytes);
SINEW_API void sinew_context_set_progress(sinew_context *context, sinew_progress *callback, void *user);

// Refuses to read or write any file outside these folders, links resolved. The list ends with NULL, and must outlive
// the context or the next such call. NULL lifts the limit. Temporary files then go in the first folder.
SINEW_API void sinew_context_confine(sinew_context *context, const char *const *folders);

// Ends the running call, or else the next long one, with SINEW_ERROR_CANCELLED. Safe in any thread or signal handler.
SINEW_API void sinew_context_cancel(sinew_context *context);

// Why the last failed call failed: the place and the remedy. Valid until the next call.
SINEW_API const char *sinew_context_error(const sinew_context *context);
