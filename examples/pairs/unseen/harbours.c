/* Finds the harbour nearest to a ship, from the great-circle distance to each of 32K harbours.
   Slow: builds the program for every query. Fixed: builds it for the first. */
#include "../../common.h"

enum { ROWS = 128, COLUMNS = 256, HARBOURS = ROWS * COLUMNS };
static const char *SOURCE =
    "kernel void kilometres(global const float2 *harbours, global float *away, float2 ship) {"
    "  float2 from = radians(ship), to = radians(harbours[get_global_id(0)]), s = sin((to - from) / 2);"
    "  float haversine = s.x * s.x + cos(from.x) * cos(to.x) * s.y * s.y;"
    "  away[get_global_id(0)] = 2 * 6371.0f * asin(sqrt(min(haversine, 1.0f)));"
    "}";
static cl_program program;
static cl_kernel kernel;
static cl_mem places, distances;
static cl_float2 harbours[HARBOURS];
static float away[HARBOURS];

static void build(void) {
  program = clCreateProgramWithSource(context, 1, &SOURCE, NULL, &status);
  CHECK(status);
  CHECK(clBuildProgram(program, 1, &device, "-cl-mad-enable", NULL, NULL));
  kernel = clCreateKernel(program, "kilometres", &status);
  CHECK(status);
}

/* The ship lies a tenth of a degree, 11.12 km, north of a harbour. */
static void query(int frame) {
  int home = frame * 7919 % HARBOURS, nearest = 0;
  cl_float2 ship = {{harbours[home].s[0] + 0.1f, harbours[home].s[1]}};
  set_memory(kernel, 0, places);
  set_memory(kernel, 1, distances);
  CHECK(clSetKernelArg(kernel, 2, sizeof ship, &ship));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){HARBOURS}, NULL, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(queue, distances, CL_TRUE, 0, sizeof away, away, 0, NULL, NULL));
  for (int i = 0; i < HARBOURS; i++) nearest = away[i] < away[nearest] ? i : nearest;
  expect(nearest == home && away[nearest] > 11.0f && away[nearest] < 11.25f);
}

static void slow(int frame) {
  build();
  query(frame);
  CHECK(clReleaseKernel(kernel));
  CHECK(clReleaseProgram(program));
}

static void fixed(int frame) {
  if (frame == 0) build();
  query(frame);
}

int main(int argc, char **argv) {
  for (int i = 0; i < HARBOURS; i++) harbours[i] = (cl_float2){{i / COLUMNS - ROWS / 2, i % COLUMNS - COLUMNS / 2}};
  open_device(0);
  places = new_buffer(CL_MEM_READ_ONLY, sizeof harbours);
  distances = new_buffer(CL_MEM_WRITE_ONLY, sizeof away);
  CHECK(clEnqueueWriteBuffer(queue, places, CL_TRUE, 0, sizeof harbours, harbours, 0, NULL, NULL));
  run_frames(argc, argv, slow, fixed);
}
