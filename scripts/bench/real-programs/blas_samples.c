/* CLBlast applies a small layer to each of 400 samples, with a call for each. Fixed: one call for them all. */
#include "../../../examples/common.h"
#include <clblast_c.h>

enum { SAMPLES = 400, WIDTH = 16 };

static cl_mem weights, inputs, outputs;
static float host[SAMPLES * WIDTH];

static void frame_with(int number, int calls) {
  host[0] = number;
  CHECK(clEnqueueWriteBuffer(queue, inputs, CL_TRUE, 0, sizeof host, host, 0, NULL, NULL));
  for (int call = 0; call < calls; call++)
    CHECK(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, SAMPLES / calls, WIDTH, WIDTH, 1,
                       inputs, call * WIDTH, WIDTH, weights, 0, WIDTH, 0, outputs, call * WIDTH, WIDTH, &queue, NULL));
  CHECK(clEnqueueReadBuffer(queue, outputs, CL_TRUE, 0, sizeof host, host, 0, NULL, NULL));
}

static void slow(int number) { frame_with(number, SAMPLES); }
static void fixed(int number) { frame_with(number, 1); }

int main(int argc, char **argv) {
  open_device(0);
  cl_mem *all[] = {&weights, &inputs, &outputs};
  for (int at = 0; at < 3; at++) {
    *all[at] = new_buffer(CL_MEM_READ_WRITE, sizeof host);
    CHECK(clEnqueueWriteBuffer(queue, *all[at], CL_TRUE, 0, sizeof host, host, 0, NULL, NULL));
  }
  run_frames(argc, argv, slow, fixed);
}
