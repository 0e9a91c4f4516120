"""Three OpenCV loops: a chain of filters, a warp, and many small tiles."""
import sys
import cv2, numpy as np
from loop import run

pictures = np.random.default_rng(1).integers(0, 255, (2, 720, 1280, 3), dtype=np.uint8)
turn = cv2.getRotationMatrix2D((640, 360), 10, 1)


def filters(number):
    smooth = cv2.GaussianBlur(cv2.cvtColor(cv2.UMat(pictures[number % 2]), cv2.COLOR_BGR2GRAY), (5, 5), 1)
    cv2.threshold(smooth, 140, 255, cv2.THRESH_BINARY)[1].get()


def warp(number):
    cv2.resize(cv2.warpAffine(cv2.UMat(pictures[number % 2]), turn, (1280, 720)), (640, 360)).get()


def tiles(number):
    for top in range(0, 640, 32):
        tile = cv2.UMat(np.ascontiguousarray(pictures[number % 2, top : top + 32, :64, 0]))
        cv2.addWeighted(tile, 1.5, cv2.blur(tile, (3, 3)), -0.5, 0).get()
    cv2.meanStdDev(cv2.UMat(pictures[0, :64]))


run({"filters": filters, "warp": warp, "tiles": tiles}[sys.argv[2]])
