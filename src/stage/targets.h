// The engines that --target knows. Each is a file in data/targets/.
#pragma once

extern const char *const target_choices[]; // ends with NULL
