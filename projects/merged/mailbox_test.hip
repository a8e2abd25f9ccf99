// Every thread posts messages until the mailbox is full.
#include "mailbox.h"

extern "C" __global__ void post_until_full(Mailbox box, unsigned* accepted) {
  unsigned count = 0;
  while (mailbox_post(box, static_cast<int>(threadIdx.x))) ++count;
  accepted[threadIdx.x] = count;
}
