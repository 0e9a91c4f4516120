/* Finds a moving target in a radar's echoes: cancels what stands still, takes the power, and sums it over the pulses.
   Slow: the four working buffers are made and released for every sweep. Fixed: they are made once and kept. */
#include "../../common.h"

enum { RANGES = 8192, PULSES = 96, SAMPLES = RANGES * PULSES, MOVING = SAMPLES - RANGES };
static const char *NAMES[] = {"cancel", "power", "integrate"}, *SOURCE =
    "kernel void cancel(global const short2 *echo, global float2 *moving) {"
    "  size_t i = get_global_id(0);"
    "  moving[i] = convert_float2(echo[i + 8192]) - convert_float2(echo[i]);"
    "}"
    "kernel void power(global const float2 *moving, global float *energy) {"
    "  float2 z = moving[get_global_id(0)];"
    "  energy[get_global_id(0)] = z.x * z.x + z.y * z.y;"
    "}"
    "kernel void integrate(global const float *energy, global float *profile) {"
    "  float sum = 0;"
    "  for (int pulse = 0; pulse < 95; pulse++) sum += energy[pulse * 8192 + get_global_id(0)];"
    "  profile[get_global_id(0)] = sum;"
    "}";
static cl_short2 echoes[SAMPLES];
static float profile[RANGES];
static const size_t ITEMS[] = {MOVING, MOVING, RANGES};
static const size_t BYTES[] = {sizeof echoes, MOVING * sizeof(cl_float2), MOVING * sizeof(float), sizeof profile};
static cl_kernel kernels[3];
static cl_mem buffers[4];

static void make_buffers(void) {
  for (int i = 0; i < 4; i++) buffers[i] = new_buffer(CL_MEM_READ_WRITE, BYTES[i]);
}

static void move_target(int range, int strength) {
  for (int pulse = 1; pulse < PULSES; pulse += 2) echoes[pulse * RANGES + range].s[0] += strength;
}

static void sweep(int frame) {
  int target = frame * 37 % RANGES, peak = 0;
  move_target(target, 20);
  CHECK(clEnqueueWriteBuffer(queue, buffers[0], CL_TRUE, 0, sizeof echoes, echoes, 0, NULL, NULL));
  move_target(target, -20);
  for (int k = 0; k < 3; k++) {
    set_memory(kernels[k], 0, buffers[k]);
    set_memory(kernels[k], 1, buffers[k + 1]);
    CHECK(clEnqueueNDRangeKernel(queue, kernels[k], 1, NULL, ITEMS + k, NULL, 0, NULL, NULL));
  }
  CHECK(clEnqueueReadBuffer(queue, buffers[3], CL_TRUE, 0, sizeof profile, profile, 0, NULL, NULL));
  for (int range = 0; range < RANGES; range++) peak = profile[range] > profile[peak] ? range : peak;
  expect(peak == target && abs((int)profile[peak] - 20 * 20 * (PULSES - 1)) < 4);
}

static void slow(int frame) {
  make_buffers();
  sweep(frame);
  for (int i = 0; i < 4; i++) CHECK(clReleaseMemObject(buffers[i]));
}

static void fixed(int frame) {
  if (frame == 0) make_buffers();
  sweep(frame);
}

int main(int argc, char **argv) {
  for (int i = 0; i < SAMPLES; i++) echoes[i] = (cl_short2){{i % RANGES * 7 % 900, i % RANGES * 13 % 700}};
  open_device(0);
  for (int k = 0; k < 3; k++) kernels[k] = build_kernel(SOURCE, NAMES[k]);
  run_frames(argc, argv, slow, fixed);
}
