// Helpers that link-time optimisation inlines into the other files' kernels, or drops.
#include "grid.h"

uint32_t item_index() {
  return __builtin_amdgcn_workgroup_id_x() * group_size + __builtin_amdgcn_workitem_id_x();
}

uint32_t unused_group_count(uint32_t items) { return (items + group_size - 1) / group_size; }
