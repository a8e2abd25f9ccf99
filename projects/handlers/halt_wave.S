// A trap handler that lets the wave's memory accesses finish, then halts it for a debugger.
#define HALT 1

.text
.globl halt_wave
halt_wave:
  s_waitcnt vmcnt(0) lgkmcnt(0)
.if .amdgcn.gfx_generation_number >= 10
  // From this generation on, stores have a counter of their own.
  s_waitcnt_vscnt null, 0
.endif
  s_sethalt HALT
  s_endpgm
