// A 3x3 Gaussian blur of an 8-bit plane, such as a camera frame's luma.
// clgauge kernel blur.cl --global 1920x1080
kernel void blur(global const uchar *src, global uchar *dst, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  int left = max(x - 1, 0), right = min(x + 1, width - 1);
  int sum = 8;
  for (int dy = -1; dy <= 1; dy++) {
    global const uchar *row = src + clamp(y + dy, 0, height - 1) * width;
    sum += (row[left] + 2 * row[x] + row[right]) * (dy == 0 ? 2 : 1);
  }
  dst[y * width + x] = sum >> 4;
}
