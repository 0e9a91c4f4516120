/* Follows a singer's pitch through 24 spectra with the Viterbi algorithm, past a louder stray tone in every fourth.
   Slow: clFinish after each of the 49 launches. Fixed: only the read of the melody waits. */
#include "../../common.h"

enum { BINS = 1024, STEPS = 24, HARMONICS = 4 };
enum { LISTEN, ADVANCE, TRACE };
static const char *NAMES[] = {"listen", "advance", "trace"}, *SOURCE =
    "constant int OVERTONE[] = {0, 96, 152, 192};"
    "kernel void listen(int t, global const float *spectra, global float *salience) {"
    "  int bin = get_global_id(0);"
    "  float sum = 0;"
    "  for (int h = 0; h < 4 && bin + OVERTONE[h] < 1024; h++) sum += log(1 + spectra[t * 1024 + bin + OVERTONE[h]]);"
    "  salience[bin] = sum;"
    "}"
    "kernel void advance(int t, global const float *salience, global float *score, global int *came_from) {"
    "  int bin = get_global_id(0), from = bin;"
    "  float best = t ? -INFINITY : 0;"
    "  for (int old = max(bin - 8, 0); t && old <= min(bin + 8, 1023); old++) {"
    "    float s = score[(t - 1) * 1024 + old] - 0.1f * abs(old - bin);"
    "    if (s > best) { best = s; from = old; }"
    "  }"
    "  score[t * 1024 + bin] = best + salience[bin];"
    "  came_from[t * 1024 + bin] = from;"
    "}"
    "kernel void trace(int last, global const float *score, global const int *came_from, global int *melody) {"
    "  int bin = 0;"
    "  for (int b = 1; b < 1024; b++) if (score[last * 1024 + b] > score[last * 1024 + bin]) bin = b;"
    "  for (int t = last; t >= 0; t--) { melody[t] = bin; bin = came_from[t * 1024 + bin]; }"
    "}";
static const int OVERTONE[HARMONICS] = {0, 96, 152, 192}; /* at 96 bins to the octave */
static float spectra[STEPS][BINS];
static cl_kernel kernels[3];
static cl_mem heard, melody;

static void launch(int k, cl_int step, size_t items, int wait) {
  CHECK(clSetKernelArg(kernels[k], 0, sizeof step, &step));
  CHECK(clEnqueueNDRangeKernel(queue, kernels[k], 1, NULL, &items, NULL, 0, NULL, NULL));
  if (wait) CHECK(clFinish(queue));
}

static void follow(int frame, int wait) {
  cl_int sung[STEPS], found[STEPS];
  for (int step = 0; step < STEPS; step++) {
    sung[step] = 100 + frame * 13 % 200 + (step / 3 * 5 + frame) % 3 * 4;
    for (int bin = 0; bin < BINS; bin++) spectra[step][bin] = (bin * 7 + step * 3) % 16 * 0.01f;
    for (int h = 0; h < HARMONICS; h++) spectra[step][sung[step] + OVERTONE[h]] += 12.0f / (h + 1);
    for (int h = 0; h < HARMONICS && step % 4 == 2; h++) spectra[step][700 + OVERTONE[h]] += 30.0f / (h + 1);
  }
  CHECK(clEnqueueWriteBuffer(queue, heard, CL_TRUE, 0, sizeof spectra, spectra, 0, NULL, NULL));
  for (int step = 0; step < STEPS; step++)
    for (int k = LISTEN; k <= ADVANCE; k++) launch(k, step, BINS, wait);
  launch(TRACE, STEPS - 1, 1, wait);
  CHECK(clEnqueueReadBuffer(queue, melody, CL_TRUE, 0, sizeof found, found, 0, NULL, NULL));
  expect(!memcmp(found, sung, sizeof sung));
}

static void slow(int frame) { follow(frame, 1); }
static void fixed(int frame) { follow(frame, 0); }

int main(int argc, char **argv) {
  open_device(0);
  heard = new_buffer(CL_MEM_READ_ONLY, sizeof spectra);
  melody = new_buffer(CL_MEM_WRITE_ONLY, STEPS * sizeof(cl_int));
  cl_mem salience = new_buffer(CL_MEM_READ_WRITE, sizeof *spectra), score = new_buffer(CL_MEM_READ_WRITE, sizeof spectra);
  cl_mem came_from = new_buffer(CL_MEM_READ_WRITE, STEPS * BINS * sizeof(cl_int));
  cl_mem arguments[3][3] = {{heard, salience}, {salience, score, came_from}, {score, came_from, melody}};
  for (int k = 0; k < 3; k++) {
    kernels[k] = build_kernel(SOURCE, NAMES[k]);
    for (int i = 0; i < 3 && arguments[k][i]; i++) set_memory(kernels[k], i + 1, arguments[k][i]);
  }
  run_frames(argc, argv, slow, fixed);
}
