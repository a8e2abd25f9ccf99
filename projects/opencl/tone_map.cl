// Maps brightness onto the range 0 to 1; exp comes from the device libraries.
kernel void tone_map(global float* samples, uint count, float exposure) {
  const size_t i = get_global_id(0);
  if (i < count) samples[i] = 1 - exp(-exposure * samples[i]);
}
