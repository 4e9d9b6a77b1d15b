// Divides a triangle at new points on its sides.
#pragma once

// `middles` has the point on each side, numbered above every corner, or 0. Cuts are joined to each other. Writes one
// triangle more than there are cuts, and returns where they end.
int *triangle_divide(const int *corners, const int *middles, int *out);
