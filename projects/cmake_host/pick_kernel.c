// Prints the embedded code object that a device would load, as in `pick_kernel gfx90a:xnack-`.
#include <stdio.h>

#include "kernels.h"

int main(int argc, char** argv) {
  const kernels_file* file = argc == 2 ? kernels_find_for_device(argv[1], "scale") : NULL;
  if (file == NULL) {
    fputs("usage: pick_kernel TARGET_ID, for one of these:\n", stderr);
    for (file = kernels_files; file->name != NULL; ++file) fprintf(stderr, "%s\n", file->target_id);
    return 1;
  }
  printf("%s: %zu bytes\n", file->name, file->size);
  return 0;
}
