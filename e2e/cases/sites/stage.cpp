#include "stage.h"

Stage::Stage() : kernel(cl::Program("kernel void ones(global float *p) { p[get_global_id(0)] = 1; }", true), "ones") {}

void Stage::apply(cl::CommandQueue &queue, const cl::Buffer &picture, size_t items) {
  kernel.setArg(0, picture);
  queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(items)); // launch
  queue.flush();
}
