// Kernels that copy a buffer: one that is hidden, and one that is marked as used.
#include "grid.h"

[[clang::amdgpu_kernel, gnu::visibility("hidden")]]
void copy_bytes(uint8_t* out, const uint8_t* in, uint32_t count) {
  const uint32_t i = item_index();
  if (i < count) out[i] = in[i];
}

[[clang::amdgpu_kernel, gnu::used]]
void copy_words(uint32_t* out, const uint32_t* in, uint32_t count) {
  const uint32_t i = item_index();
  if (i < count) out[i] = in[i];
}
