// Ways to copy an 8-bit plane. Each paragraph is shown to the user as the source to copy, so it stands alone.
// Every kernel checks its bounds, since a global size is rounded up to a multiple of the local size.

#ifdef __IMAGE_SUPPORT__

// One texel for each work-item.
kernel void copy_1(read_only image2d_t from, write_only image2d_t to, int width, int height) {
  const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
  int2 at = (int2)((int)get_global_id(0), (int)get_global_id(1));
  if (at.x < width && at.y < height) write_imageui(to, at, read_imageui(from, exact, at));
}

// Four pixels of a row for each work-item, and fewer at the row's end.
kernel void copy_4(read_only image2d_t from, write_only image2d_t to, int width, int height) {
  const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
  int first = (int)get_global_id(0) * 4, y = (int)get_global_id(1);
  if (y >= height) return;
  for (int x = first; x < min(first + 4, width); x++) {
    write_imageui(to, (int2)(x, y), read_imageui(from, exact, (int2)(x, y)));
  }
}

// Sixteen pixels of a row for each work-item, and fewer at the row's end.
kernel void copy_16(read_only image2d_t from, write_only image2d_t to, int width, int height) {
  const sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
  int first = (int)get_global_id(0) * 16, y = (int)get_global_id(1);
  if (y >= height) return;
  for (int x = first; x < min(first + 16, width); x++) {
    write_imageui(to, (int2)(x, y), read_imageui(from, exact, (int2)(x, y)));
  }
}

#endif

// Sixteen bytes of a row for each work-item, and fewer at the row's end.
kernel void copy_buffer(global const uchar *from, global uchar *to, int width, int height) {
  int x = (int)get_global_id(0) * 16, y = (int)get_global_id(1);
  if (y >= height) return;
  size_t row = (size_t)y * width;
  if (x + 16 <= width) {
    vstore16(vload16(0, from + row + x), 0, to + row + x);
  } else {
    for (; x < width; x++) to[row + x] = from[row + x];
  }
}
