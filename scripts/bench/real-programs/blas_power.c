/* CLBlast takes a step of the power method on a large matrix. Fixed: the product is left out, to show its share. */
#include "../../../examples/common.h"
#include <clblast_c.h>

enum { SIDE = 6144 };

static cl_mem matrix, x, y, norm;

static void fixed(int number) {
  float length;
  CHECK(CLBlastSnrm2(SIDE, norm, 0, y, 0, 1, &queue, NULL));
  CHECK(clEnqueueReadBuffer(queue, norm, CL_TRUE, 0, sizeof length, &length, 0, NULL, NULL));
  CHECK(CLBlastScopy(SIDE, y, 0, 1, x, 0, 1, &queue, NULL));
  CHECK(CLBlastSscal(SIDE, 1 / length, x, 0, 1, &queue, NULL));
}

static void slow(int number) {
  CHECK(CLBlastSgemv(CLBlastLayoutRowMajor, CLBlastTransposeNo, SIDE, SIDE, 1, matrix, 0, SIDE, x, 0, 1, 0, y, 0, 1,
                     &queue, NULL));
  fixed(number);
}

static cl_mem ones(size_t count) {
  cl_mem buffer = new_buffer(CL_MEM_READ_WRITE, count * sizeof(float));
  CHECK(clEnqueueFillBuffer(queue, buffer, &(float){1}, sizeof(float), 0, count * sizeof(float), 0, NULL, NULL));
  return buffer;
}

int main(int argc, char **argv) {
  open_device(0);
  matrix = ones((size_t)SIDE * SIDE), x = ones(SIDE), y = ones(SIDE), norm = ones(1);
  run_frames(argc, argv, slow, fixed);
  CHECK(clFinish(queue));
}
