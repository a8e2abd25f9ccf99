// A trap handler that resumes the wave at the instruction after the trap.
.text
.globl skip_trap
skip_trap:
  s_add_u32 ttmp0, ttmp0, 4
  s_addc_u32 ttmp1, ttmp1, 0
  // The upper bits describe the trap, and are no part of the return address.
  s_and_b32 ttmp1, ttmp1, 0xffff
  s_rfe_b64 ttmp[0:1]
