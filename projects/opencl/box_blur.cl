// Replaces each sample with the mean of its neighbours.
kernel void box_blur(global const float* in, global float* out, int count, int radius) {
  const int i = get_global_id(0);
  if (i >= count) return;
  float sum = 0;
  for (int offset = -radius; offset <= radius; ++offset) sum += in[clamp(i + offset, 0, count - 1)];
  out[i] = sum / (2 * radius + 1);
}
