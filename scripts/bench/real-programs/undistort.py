"""A camera's thread hands OpenCV 20 pictures a second. The lens's maps go up with each. Fixed: they go up once."""
import queue, threading, time
import cv2, numpy as np
from loop import FIXED, FRAMES, run

pictures = np.random.default_rng(5).integers(0, 255, (3, 1080, 1920), dtype=np.uint8)
maps = [each.astype(np.float32) * 0.98 for each in np.meshgrid(np.arange(1920), np.arange(1080))]
kept = [cv2.UMat(each) for each in maps]
camera = queue.Queue(1)


def film():
    for number in range(FRAMES):
        camera.put(number)
        time.sleep(0.05 - time.monotonic() % 0.05)


def frame(number):
    x, y = kept if FIXED else (cv2.UMat(each) for each in maps)
    cv2.remap(cv2.UMat(pictures[number % 3]), x, y, cv2.INTER_NEAREST).get()


threading.Thread(target=film).start()
run(frame, camera.get)
