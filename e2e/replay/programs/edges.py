"""Ten frames of OpenCV's grey conversion and blur, on other pixels in each. It prints a hash of all that it got."""
import hashlib
import cv2, numpy as np

assert cv2.ocl.useOpenCL()
random, seen = np.random.default_rng(1), hashlib.sha1()
for _ in range(10):
    picture = cv2.UMat(random.integers(0, 256, (96, 128, 3), np.uint8))
    seen.update(cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (7, 7), 0).get())
print(seen.hexdigest())
