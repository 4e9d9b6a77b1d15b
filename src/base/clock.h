// Time, for the fronts. No result of the library depends on it.
#pragma once

// Since some moment in the past. It never runs backwards.
double clock_seconds(void);

void clock_sleep(int milliseconds);
