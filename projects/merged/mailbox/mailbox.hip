// The mailbox's functions; the library has no kernel.
#include "mailbox.h"

__device__ bool mailbox_post(Mailbox box, int message) {
  const unsigned slot = atomicAdd(box.posted, 1u);
  if (slot >= box.capacity) return false;
  box.slots[slot] = message;
  return true;
}

__device__ void mailbox_clear(Mailbox box) { atomicExch(box.posted, 0u); }
