// Tells the host that the work queued before this kernel is done.
#include <stdint.h>

[[clang::amdgpu_kernel]] void signal_complete(int64_t* pending) {
  if (__builtin_amdgcn_workitem_id_x() == 0) __atomic_fetch_sub(pending, 1, __ATOMIC_RELEASE);
}
