// Turns a plane of floats on its side. Reads and writes cannot both follow a row, so the group's shape matters.
// clgauge kernel transpose.cl --global 1280x960
kernel void transpose(global const float *src, global float *dst, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  dst[x * height + y] = src[y * width + x];
}
