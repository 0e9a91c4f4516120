// Draws a video's edges, with OpenCV and one kernel of its own. docs/walk-through.md finds its fault.
#include <cstdio>
#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

static const char *SOURCE = R"(
kernel void pencil(global const uchar *grey, global uchar *sketch, int width) {
  size_t at = get_global_id(1) * width + get_global_id(0);
  int edge = abs_diff(grey[at], grey[at + 1]) + abs_diff(grey[at], grey[at + width]);
  sketch[at] = 255 - min(2 * edge, 255);
})";

int main() {
  const int width = 1920, height = 1080;
  cv::Mat video(height + 102, width, CV_8UC3), shown;
  cv::randu(video, 0, 255);
  cv::ocl::ProgramSource source(SOURCE);
  cv::UMat colour, grey, sketch(height, width, CV_8U);

  for (int frame = 0; frame < 100; frame++) {
    // The camera pans down. The kernel looks a little past the picture's last row.
    video.rowRange(frame, frame + height + 2).copyTo(colour);
    cv::cvtColor(colour, grey, cv::COLOR_BGR2GRAY);

    cv::ocl::Kernel pencil("pencil", source);
    pencil.args(cv::ocl::KernelArg::PtrReadOnly(grey), cv::ocl::KernelArg::PtrWriteOnly(sketch), width);
    size_t global[] = {width, height}, local[] = {1, 1};
    if (!pencil.run(2, global, local, false)) return std::puts("The kernel did not run."), 1;

    sketch.copyTo(shown);
  }
  std::printf("The last sketch has a mean of %.2f.\n", cv::mean(shown)[0]);
}
