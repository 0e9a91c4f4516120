"""Usage: edges.py FRAMES. Every OpenCV call makes its result anew, at a size for which malloc always maps new pages."""
import sys
import cv2, numpy as np

picture = cv2.UMat(np.random.default_rng(0).integers(0, 255, (2160, 4096, 4), dtype=np.uint8))
for _ in range(int(sys.argv[1])):
    inverse = cv2.bitwise_not(picture)
    cv2.absdiff(inverse, picture)
    cv2.ocl.finish()
