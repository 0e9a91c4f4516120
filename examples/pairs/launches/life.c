/* Plays the Game of Life on a board that wraps round, 48 generations to a frame, and follows a glider across it.
   Slow: waits for each generation before it launches the next. Fixed: waits once, when it reads the board. */
#include "../../common.h"

enum { SIDE = 128, CELLS = SIDE * SIDE, GENERATIONS = 48 };
static const char *SOURCE =
    "kernel void generation(global const uchar *now, global uchar *next) {"
    "  int x = get_global_id(0), y = get_global_id(1), side = get_global_size(0), wrap = side - 1;"
    "  int west = (x - 1) & wrap, east = (x + 1) & wrap;"
    "  int north = ((y - 1) & wrap) * side, row = y * side, south = ((y + 1) & wrap) * side;"
    "  int around = now[north + west] + now[north + x] + now[north + east] + now[row + west] + now[row + east]"
    "             + now[south + west] + now[south + x] + now[south + east];"
    "  next[row + x] = (around | now[row + x]) == 3;"
    "}";
static const int GLIDER[5][2] = {{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}};
static cl_kernel kernel;
static cl_mem boards[2];
static cl_uchar board[CELLS];

/* A glider moves one cell down and one to the right in four generations. */
static cl_uchar *glider_cell(int part, int generations) {
  int x = GLIDER[part][0] + generations / 4, y = GLIDER[part][1] + generations / 4;
  return board + y % SIDE * SIDE + x % SIDE;
}

static void play(int frame, int wait_for_each) {
  for (int g = 0; g < GENERATIONS; g++) {
    set_memory(kernel, 0, boards[g % 2]);
    set_memory(kernel, 1, boards[1 - g % 2]);
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){SIDE, SIDE}, NULL, 0, NULL, NULL));
    if (wait_for_each) CHECK(clFinish(queue));
  }
  CHECK(clEnqueueReadBuffer(queue, boards[0], CL_TRUE, 0, CELLS, board, 0, NULL, NULL));
  int alive = 0;
  for (int i = 0; i < CELLS; i++) alive += board[i];
  expect(alive == 5);
  for (int part = 0; part < 5; part++) expect(*glider_cell(part, (frame + 1) * GENERATIONS));
}

static void slow(int frame) { play(frame, 1); }
static void fixed(int frame) { play(frame, 0); }

int main(int argc, char **argv) {
  open_device(0);
  kernel = build_kernel(SOURCE, "generation");
  for (int i = 0; i < 2; i++) boards[i] = new_buffer(CL_MEM_READ_WRITE, CELLS);
  for (int part = 0; part < 5; part++) *glider_cell(part, 0) = 1;
  CHECK(clEnqueueWriteBuffer(queue, boards[0], CL_TRUE, 0, CELLS, board, 0, NULL, NULL));
  run_frames(argc, argv, slow, fixed);
}
