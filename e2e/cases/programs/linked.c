/* Compiles a kernel with two headers and a library, and links them, as hashcat does. Each frame makes its kernel anew, as
   OpenCV does, and launches it with two sizes of local memory. */
#include "kit.h"

enum { N = 1 << 12 };

static cl_program linked;
static cl_mem data;

static cl_program from_source(const char *source) {
  cl_int status;
  cl_program made = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  CHECK(status);
  return made;
}

static void frame(int number) {
  cl_int status, first;
  cl_kernel kernel = clCreateKernel(linked, "mirror", &status);
  CHECK(status);
  set_memory(kernel, 0, data);
  for (size_t group = 32; group <= 64; group *= 2) {
    CHECK(clSetKernelArg(kernel, 1, group * sizeof(int), NULL));
    launch(kernel, N, group, NULL);
  }
  get(data, 0, sizeof first, &first);
  CHECK(clReleaseKernel(kernel));
}

int main(int argc, char **argv) {
  open_device(0);
  const char *names[] = {"twice.h", "sizes.h"};
  cl_program headers[] = {from_source("#include \"sizes.h\"\nint twice(int x);\n"), from_source("#define SPARE 100\n")};
  cl_program parts[] = {
      from_source("#include \"twice.h\"\n"
                  "kernel void mirror(global int *v, local int *tile) {\n"
                  "  local int spare[SPARE];\n"
                  "  int i = get_local_id(0), j = get_local_size(0) - 1 - i;\n"
                  "  tile[i] = spare[i] = v[get_global_id(0)];\n"
                  "  barrier(CLK_LOCAL_MEM_FENCE);\n"
                  "  v[get_global_id(0)] = twice(tile[j] - spare[j]) + STEP;\n"
                  "}\n"),
      from_source("int twice(int x) { return 2 * x; }\n")};
  CHECK(clCompileProgram(parts[0], 0, NULL, "-DSTEP=3", 2, headers, names, NULL, NULL));
  CHECK(clCompileProgram(parts[1], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
  cl_int status;
  linked = clLinkProgram(context, 0, NULL, NULL, 2, parts, NULL, NULL, &status);
  CHECK(status);
  put(data = new_buffer(CL_MEM_READ_WRITE, N * sizeof(int)), 0, N * sizeof(int), filled(N * sizeof(int), 0));
  run_frames(argc, argv, frame, frame);
}
