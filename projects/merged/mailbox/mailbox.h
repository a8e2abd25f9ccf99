// A bounded list that many threads append to.
#pragma once

#include <hip/hip_runtime.h>

struct Mailbox {
  int* slots;
  unsigned* posted;
  unsigned capacity;
};

// False when the mailbox is full.
extern "C" __device__ bool mailbox_post(Mailbox box, int message);
extern "C" __device__ void mailbox_clear(Mailbox box);
