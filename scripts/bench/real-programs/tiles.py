"""OpenCV sharpens a picture in 80 tiles, each sent and fetched alone. Fixed: the whole picture at once."""
import cv2, numpy as np
from loop import FIXED, run

picture = np.random.default_rng(4).integers(0, 255, (256, 320), dtype=np.uint8)
result = np.empty_like(picture)
height, width = picture.shape if FIXED else (32, 32)


def sharpen(tile):
    source = cv2.UMat(np.ascontiguousarray(tile))
    return cv2.addWeighted(source, 1.5, cv2.blur(source, (3, 3)), -0.5, 0).get()


def frame(number):
    picture[:] = np.roll(picture, 1)
    for y in range(0, picture.shape[0], height):
        for x in range(0, picture.shape[1], width):
            result[y : y + height, x : x + width] = sharpen(picture[y : y + height, x : x + width])
    cv2.meanStdDev(cv2.UMat(result))


run(frame)
