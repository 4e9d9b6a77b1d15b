#include "base/clock.h"

#include <uv.h>

double clock_seconds(void)
{
    return (double)uv_hrtime() * 1e-9;
}

void clock_sleep(int milliseconds)
{
    uv_sleep((unsigned)milliseconds);
}
