"""OpenCV denoises a grey picture. Fixed: the denoising step is left out, to show its share."""
import cv2, numpy as np
from loop import FIXED, run

pictures = np.random.default_rng(2).integers(0, 255, (3, 360, 640, 3), dtype=np.uint8)


def frame(number):
    grey = cv2.cvtColor(cv2.UMat(pictures[number % 3]), cv2.COLOR_BGR2GRAY)
    clean = grey if FIXED else cv2.fastNlMeansDenoising(grey, None, 10, 7, 21)
    cv2.equalizeHist(clean).get()


run(frame)
