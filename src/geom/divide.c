#include "geom/divide.h"

int *triangle_divide(const int *corners, const int *middles, int *out)
{
    int outline[6], size = 0;
    for (int k = 0; k < 3; k++) {
        const int before = middles[(k + 2) % 3];
        if (before && middles[k]) {
            *out++ = before;
            *out++ = corners[k];
            *out++ = middles[k];
        } else {
            outline[size++] = corners[k];
        }
        if (middles[k])
            outline[size++] = middles[k];
    }
    int hub = 0;
    for (int i = 0; i < size; i++)
        hub = outline[i] > outline[hub] ? i : hub; // a cut, if there is one
    for (int i = 2; i < size; i++) {
        *out++ = outline[hub];
        *out++ = outline[(hub + i - 1) % size];
        *out++ = outline[(hub + i) % size];
    }
    return out;
}
