// Kernels that fill a buffer: one with no further attribute, and one that is protected.
#include "grid.h"

[[clang::amdgpu_kernel]] void fill_bytes(uint8_t* out, uint8_t value, uint32_t count) {
  const uint32_t i = item_index();
  if (i < count) out[i] = value;
}

[[clang::amdgpu_kernel, gnu::visibility("protected")]]
void fill_words(uint32_t* out, uint32_t value, uint32_t count) {
  const uint32_t i = item_index();
  if (i < count) out[i] = value;
}
