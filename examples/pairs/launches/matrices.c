/* Squares a matrix of SIDE x SIDE, whose side is a -D option.
   Slow: every frame builds the program and makes its two kernels. Fixed: the first frame does. */
#include "../setting.h"

static const char *SOURCE =
    "kernel void set(global int *a, int value) { a[get_global_id(1) * SIDE + get_global_id(0)] = value; }"
    "kernel void square(global const int *a, global int *product) {"
    "  int x = get_global_id(0), y = get_global_id(1), sum = 0;"
    "  for (int k = 0; k < SIDE; k++) sum += a[y * SIDE + k] * a[k * SIDE + x];"
    "  product[y * SIDE + x] = sum;"
    "}";
static cl_program program;
static cl_kernel set, square;
static cl_mem matrix, product;
static size_t side;
static int *answer;

static void build(void) {
  char options[32];
  snprintf(options, sizeof options, "-DSIDE=%zu", side);
  program = clCreateProgramWithSource(context, 1, &SOURCE, NULL, &status);
  CHECK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
  set = clCreateKernel(program, "set", &status);
  square = clCreateKernel(program, "square", &status);
  CHECK(status);
}

static void fixed(int frame) {
  size_t items[2] = {side, side};
  int value = frame % 9;
  if (!program) build();
  set_memory(set, 0, matrix);
  CHECK(clSetKernelArg(set, 1, sizeof value, &value));
  set_memory(square, 0, matrix);
  set_memory(square, 1, product);
  CHECK(clEnqueueNDRangeKernel(queue, set, 2, NULL, items, NULL, 0, NULL, NULL));
  CHECK(clEnqueueNDRangeKernel(queue, square, 2, NULL, items, NULL, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(queue, product, CL_TRUE, 0, side * side * sizeof value, answer, 0, NULL, NULL));
  expect(answer[side * side - 1] == value * value * (int)side);
}

static void slow(int frame) {
  fixed(frame);
  CHECK(clReleaseKernel(set));
  CHECK(clReleaseKernel(square));
  CHECK(clReleaseProgram(program));
  program = NULL;
}

int main(int argc, char **argv) {
  side = setting("SIDE", 384);
  answer = malloc(side * side * sizeof *answer);
  open_device(0);
  matrix = new_buffer(CL_MEM_READ_WRITE, side * side * sizeof *answer);
  product = new_buffer(CL_MEM_WRITE_ONLY, side * side * sizeof *answer);
  run_frames(argc, argv, slow, fixed);
}
