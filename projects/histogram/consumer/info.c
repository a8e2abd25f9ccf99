#include <histogram/histogram.h>
#include <stdio.h>

int main(void) {
  printf("histogram %s, %d bins\n", histogram_version(), HISTOGRAM_BINS);
  return 0;
}
