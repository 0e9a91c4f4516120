// Ways to set every int of a buffer. Each paragraph is shown to the user as the source to copy, so it stands alone.

// One work-item walks along each row.
kernel void row_loop(global int *data, int value, uint width) {
  global int *row = data + get_global_id(0) * width;
  for (uint x = 0; x < width; x++) row[x] = value;
}

// One work-item walks down each column, so neighbouring work-items write neighbouring ints.
kernel void column_loop(global int *data, int value, uint width, uint height) {
  global int *column = data + get_global_id(0);
  for (size_t y = 0; y < height; y++) column[y * width] = value;
}

// One work-item for each int.
kernel void element(global int *data, int value) {
  data[get_global_id(0)] = value;
}

// Four ints of a row for each work-item. The last of a row writes what is left of it.
kernel void vstore4_2d(global int *data, int value, uint width) {
  global int *row = data + get_global_id(1) * width;
  uint x = (uint)get_global_id(0) * 4;
  if (x + 4 <= width) {
    vstore4((int4)(value), 0, row + x);
  } else {
    for (; x < width; x++) row[x] = value;
  }
}

// Sixteen ints for each work-item, whatever the rows. The last writes what is left of the buffer.
kernel void vstore16_1d(global int *data, int value, uint width, uint height) {
  size_t count = (size_t)width * height;
  size_t at = get_global_id(0) * 16;
  if (at + 16 <= count) {
    vstore16((int16)(value), 0, data + at);
  } else {
    for (; at < count; at++) data[at] = value;
  }
}
