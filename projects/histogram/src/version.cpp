#include "histogram/histogram.h"

const char* histogram_version() { return HISTOGRAM_VERSION; }
