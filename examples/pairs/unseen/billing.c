/* Bills electricity meters in three kernels: a day's use from 8 readings each, its tiered price, and the tax on that.
   Slow: readings and bills are copied from and to host arrays. Fixed: they are written and read in mappings. */
#include "../../common.h"

enum { METERS = 1 << 17, READINGS = 8, OUT_BYTES = METERS * sizeof(cl_uint), IN_BYTES = READINGS * OUT_BYTES };
static const char *NAMES[] = {"use", "price", "tax"}, *SOURCE =
    "#define STAGE(name) kernel void name(global const uint *in, global uint *out)\n"
    "STAGE(use) {"
    "  uint sum = 0;"
    "  for (int r = 0; r < 8; r++) sum += in[r * get_global_size(0) + get_global_id(0)];"
    "  out[get_global_id(0)] = sum;"
    "}"
    "STAGE(price) { uint used = in[get_global_id(0)]; out[get_global_id(0)] = 12 * used + 7 * sub_sat(used, 900u); }"
    "STAGE(tax) { out[get_global_id(0)] = in[get_global_id(0)] * 121 / 100; }";
static cl_kernel kernels[3];
static cl_mem stages[4];
static cl_uint *host_readings, *host_bills, owed_by_256;

static void collect(cl_uint *readings, int day) {
  for (cl_uint i = 0; i < READINGS * METERS; i++) readings[i] = (i + day) % 256;
}

static void launch(void) {
  for (int k = 0; k < 3; k++)
    CHECK(clEnqueueNDRangeKernel(queue, kernels[k], 1, NULL, (size_t[]){METERS}, NULL, 0, NULL, NULL));
}

static void audit(const cl_uint *bills, int day) {
  cl_ulong total = 0;
  for (int i = 0; i < METERS; i++) total += bills[i];
  expect(total == (cl_ulong)owed_by_256 * (METERS / 256) && bills[(256 - day % 256) % 256] == 0);
}

static void slow(int day) {
  collect(host_readings, day);
  CHECK(clEnqueueWriteBuffer(queue, stages[0], CL_TRUE, 0, IN_BYTES, host_readings, 0, NULL, NULL));
  launch();
  CHECK(clEnqueueReadBuffer(queue, stages[3], CL_TRUE, 0, OUT_BYTES, host_bills, 0, NULL, NULL));
  audit(host_bills, day);
}

static void fixed(int day) {
  cl_map_flags overwrite = CL_MAP_WRITE_INVALIDATE_REGION;
  cl_uint *readings = clEnqueueMapBuffer(queue, stages[0], CL_TRUE, overwrite, 0, IN_BYTES, 0, NULL, NULL, &status);
  CHECK(status);
  collect(readings, day);
  CHECK(clEnqueueUnmapMemObject(queue, stages[0], readings, 0, NULL, NULL));
  launch();
  cl_uint *bills = clEnqueueMapBuffer(queue, stages[3], CL_TRUE, CL_MAP_READ, 0, OUT_BYTES, 0, NULL, NULL, &status);
  CHECK(status);
  audit(bills, day);
  CHECK(clEnqueueUnmapMemObject(queue, stages[3], bills, 0, NULL, NULL));
}

int main(int argc, char **argv) {
  cl_mem_flags mapped = argc > 1 && !strcmp(argv[1], "fixed") ? CL_MEM_ALLOC_HOST_PTR : 0;
  if (!mapped) host_readings = malloc(IN_BYTES), host_bills = malloc(OUT_BYTES);
  for (int used = 0; used < 256 * READINGS; used += READINGS)
    owed_by_256 += (12 * used + 7 * (used > 900 ? used - 900 : 0)) * 121 / 100;
  open_device(0);
  stages[0] = new_buffer(CL_MEM_READ_ONLY | mapped, IN_BYTES);
  for (int k = 0; k < 3; k++) {
    stages[k + 1] = new_buffer(k == 2 ? CL_MEM_WRITE_ONLY | mapped : CL_MEM_READ_WRITE, OUT_BYTES);
    kernels[k] = build_kernel(SOURCE, NAMES[k]);
    set_memory(kernels[k], 0, stages[k]);
    set_memory(kernels[k], 1, stages[k + 1]);
  }
  run_frames(argc, argv, slow, fixed);
  CHECK(clFinish(queue));
}
