"""Usage: opencv-loop.py FRAMES. An edge filter at 1080p through OpenCV's UMat. Prints the median frame in nanoseconds."""
import statistics, sys, time
import cv2, numpy as np

if not cv2.ocl.useOpenCL():
    sys.exit("OpenCV has no OpenCL device")
picture = np.random.default_rng(0).integers(0, 256, (1080, 1920, 3), dtype=np.uint8)
times = []
for _ in range(int(sys.argv[1])):
    start = time.perf_counter_ns()
    grey = cv2.cvtColor(cv2.UMat(picture), cv2.COLOR_BGR2GRAY)
    smooth = cv2.GaussianBlur(cv2.resize(grey, (960, 540)), (5, 5), 0)
    across, down = cv2.Sobel(smooth, cv2.CV_32F, 1, 0), cv2.Sobel(smooth, cv2.CV_32F, 0, 1)
    _, edges = cv2.threshold(cv2.convertScaleAbs(cv2.magnitude(across, down)), 40, 255, cv2.THRESH_BINARY)
    cv2.dilate(edges, None).get()
    times.append(time.perf_counter_ns() - start)
print(int(statistics.median(times)))
