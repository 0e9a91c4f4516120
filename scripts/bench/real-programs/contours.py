"""OpenCV finds edges on the device, and Python measures every contour. Fixed: the contours are left out."""
import cv2, numpy as np
from loop import FIXED, run

noise = np.random.default_rng(3).integers(0, 255, (2, 480, 640), dtype=np.uint8)


def frame(number):
    smooth = cv2.GaussianBlur(cv2.UMat(noise[number % 2]), (5, 5), 1)
    mask = cv2.threshold(smooth, 140, 255, cv2.THRESH_BINARY)[1].get()
    if not FIXED:
        contours = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        sorted((cv2.minAreaRect(each)[1], cv2.arcLength(each, True)) for each in contours)


run(frame)
