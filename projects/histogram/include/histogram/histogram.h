#pragma once

#include <stddef.h>

#include "histogram/config.h"

#ifdef __cplusplus
#define HISTOGRAM_API extern "C" __attribute__((visibility("default")))
#else
#define HISTOGRAM_API __attribute__((visibility("default")))
#endif

/* Of the library that is loaded, which may be newer than HISTOGRAM_VERSION. */
HISTOGRAM_API const char* histogram_version(void);

/* Starts to add each byte to its bin. Both arrays are in device memory, and `bins` has
   HISTOGRAM_BINS items. Returns a hipError_t. */
HISTOGRAM_API int histogram_count(const unsigned char* bytes, size_t size, unsigned* bins);
