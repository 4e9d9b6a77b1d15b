// Marks a hot loop to be compiled for wider vectors too, and chosen at run time. The versions do the same arithmetic
// in the same order, so they give the same bytes.
#pragma once

#if defined(__SANITIZE_ADDRESS__) && !defined(__clang__) && !defined(SINEW_SANITIZE_KERNELS)
// Checked at every byte, these few loops would take half the time of the tests.
#define WIDE_VECTORS __attribute__((no_sanitize("address", "undefined"), optimize("O3")))
#elif defined(__x86_64__) && defined(__linux__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WIDE_VECTORS
#endif
