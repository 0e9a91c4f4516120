// A C++ program that reaches OpenCL through templates, a lambda, the C++ bindings and a shared library of its own.
#include "stage.h"
#include <functional>
#include <vector>

namespace video {
template <typename Pixel> struct Pipeline {
  cl::CommandQueue queue = cl::CommandQueue::getDefault();
  std::vector<Pixel> host = std::vector<Pixel>(1 << 16);

  void step(Stage &stage) {
    size_t bytes = host.size() * sizeof(Pixel);
    cl::Buffer picture(CL_MEM_READ_WRITE, bytes); // make
    stage.apply(queue, picture, host.size());
    std::function<void()> fetch = [&] {
      queue.enqueueReadBuffer(picture, CL_TRUE, 0, bytes, host.data()); // read
      host[0] = 0;
    };
    fetch();
    clRetainMemObject(picture());
  }
};
}

int main() {
  Stage stage;
  video::Pipeline<float> pipeline;
  for (int frame = 0; frame < 30; frame++) pipeline.step(stage);
}
