// Ways to set every int of a buffer. Each paragraph is shown to the user as the source to copy, so it stands alone.
// The sizes are constants, as in a program made for one camera: a compiler treats such loops very differently.
// clgauge defines them, and these stand in for any other reader.
#ifndef ROW
#define ROW 75
#define WIDTH 1280
#define HEIGHT 960
#endif

// One work-item walks along each row.
kernel void row_loop(global int *data, int value) {
  for (int x = 0; x < ROW; x++) data[get_global_id(0) * ROW + x] = value;
}

// One work-item walks down each column, so neighbours write neighbouring ints.
kernel void column_loop(global int *data, int value) {
  for (size_t y = 0; y < HEIGHT; y++) data[y * WIDTH + get_global_id(0)] = value;
}

// One work-item for each int.
kernel void element(global int *data, int value) {
  data[get_global_id(0)] = value;
}

// Four ints of a row for each work-item. The last writes what is left of the row.
kernel void vstore4_2d(global int *data, int value) {
  global int *row = data + get_global_id(1) * ROW;
  size_t x = get_global_id(0) * 4;
  if (x + 4 <= ROW) {
    vstore4((int4)(value), 0, row + x);
  } else {
    for (; x < ROW; x++) row[x] = value;
  }
}

// Sixteen ints for each work-item. The last writes what is left of the buffer.
kernel void vstore16_1d(global int *data, int value) {
  const size_t count = (size_t)WIDTH * HEIGHT;
  size_t at = get_global_id(0) * 16;
  if (at + 16 <= count) {
    vstore16((int16)(value), 0, data + at);
  } else {
    for (; at < count; at++) data[at] = value;
  }
}
