// Putting numbers in order.
#pragma once

void sort_floats(float *values, int count); // rising

// The first, where several are equal.
int index_of_largest(const float *values, int count);
