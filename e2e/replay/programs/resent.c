/* resent upload|trip [change]: each frame sends 8 MiB that the device has already, as an upload or after reading it.
 * With "change", the host first alters one value. */
#include "../../cases/programs/kit.h"

enum { N = 1 << 21, PART = 1 << 14, CHANGED = N / 3 + 1001 };

int main(int argc, char **argv) {
  int is_trip = !strcmp(argv[1], "trip");
  open_device(0);
  cl_kernel kernel = build_kernel("kernel void add(global const uint *in, global uint *out, int frame) {"
                                  " size_t i = get_global_id(0); out[i] = in[i] + frame; }",
                                  "add");
  cl_mem in = new_buffer(CL_MEM_READ_WRITE, N * 4), out = new_buffer(CL_MEM_READ_WRITE, PART * 4);
  cl_uint *data = filled(N * 4, 1), *result = filled(PART * 4, 0);
  put(in, 0, N * 4, data);
  set_memory(kernel, 0, in);
  set_memory(kernel, 1, out);
  for (int frame = 0; frame < 100; frame++) {
    if (is_trip) get(in, 0, N * 4, data);
    if (argc > 2) data[CHANGED]++;
    put(in, 0, N * 4, data);
    set_int(kernel, 2, frame);
    launch(kernel, PART, 0, NULL);
    get(out, 0, PART * 4, result);
  }
}
