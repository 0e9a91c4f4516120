"""Usage: blur.py FRAMES. Most of an OpenCV frame is the kernels of one wide blur."""
import sys
import cv2, numpy as np

picture = np.random.default_rng(0).integers(0, 255, (360, 640, 3), dtype=np.uint8)
for _ in range(int(sys.argv[1])):
    gray = cv2.cvtColor(cv2.UMat(picture), cv2.COLOR_BGR2GRAY)
    cv2.threshold(cv2.GaussianBlur(gray, (31, 31), 0), 100, 255, cv2.THRESH_BINARY)[1].get()
