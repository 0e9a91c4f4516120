// Converts a camera's NV12 frame to RGBA, by BT.601. Each work-item takes PIXELS pixels of a row.
// clgauge kernel nv12_to_rgba.cl --global 640/PIXELSx480 -D PIXELS=1,2,4 --arg nv12=450KiB
#ifndef PIXELS
#define PIXELS 1
#endif

kernel void nv12_to_rgba(global const uchar *nv12, global uchar4 *rgba, int width, int height) {
  int y = get_global_id(1);
  global const uchar *chroma = nv12 + (height + y / 2) * width;
  for (int i = 0; i < PIXELS; i++) {
    int x = get_global_id(0) * PIXELS + i;
    int luma = 298 * (nv12[y * width + x] - 16) + 128;
    int u = chroma[x & ~1] - 128, v = chroma[x | 1] - 128;
    int4 colour = (int4)(luma + 409 * v, luma - 100 * u - 208 * v, luma + 516 * u, 255 << 8);
    rgba[y * width + x] = convert_uchar4_sat(colour >> 8);
  }
}
