#include "math/ranking.h"

#include <stdlib.h>

static int compare_floats(const void *a, const void *b)
{
    const float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

void sort_floats(float *values, int count)
{
    if (count > 1)
        qsort(values, (size_t)count, sizeof *values, compare_floats);
}

int index_of_largest(const float *values, int count)
{
    int best = 0;
    for (int i = 1; i < count; i++)
        best = values[i] > values[best] ? i : best;
    return best;
}
