#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

struct Stage {
  cl::Kernel kernel;
  Stage();
  void apply(cl::CommandQueue &queue, const cl::Buffer &picture, size_t items);
};
