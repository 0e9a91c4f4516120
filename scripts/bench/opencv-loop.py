"""An edge filter at 1080p through OpenCV's UMat. Runs its frames in turns, as turns.mjs describes."""
import os, statistics, sys, time
import cv2, numpy as np

if not cv2.ocl.useOpenCL():
    sys.exit("OpenCV has no OpenCL device")
picture = np.random.default_rng(0).integers(0, 256, (1080, 1920, 3), dtype=np.uint8)


def frame():
    grey = cv2.cvtColor(cv2.UMat(picture), cv2.COLOR_BGR2GRAY)
    smooth = cv2.GaussianBlur(cv2.resize(grey, (960, 540)), (5, 5), 0)
    across, down = cv2.Sobel(smooth, cv2.CV_32F, 1, 0), cv2.Sobel(smooth, cv2.CV_32F, 0, 1)
    _, edges = cv2.threshold(cv2.convertScaleAbs(cv2.magnitude(across, down)), 40, 255, cv2.THRESH_BINARY)
    cv2.dilate(edges, None).get()


frame()
print("ready", flush=True)
for line in sys.stdin:
    core, turn_ns = map(int, line.split())
    os.sched_setaffinity(0, {core})
    times = []
    first = last = time.perf_counter_ns()
    while last - first < turn_ns:
        start = last
        frame()
        last = time.perf_counter_ns()
        times.append(last - start)
    print(statistics.median(times), statistics.fmean(times), flush=True)
