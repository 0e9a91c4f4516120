"""PyOpenCL uploads an array, works on it with its own generated kernels, and fetches a sum."""
import numpy as np, pyopencl as cl, pyopencl.array as array
from loop import run

queue = cl.CommandQueue(cl.create_some_context(interactive=False))
values = np.random.default_rng(2).random((2, 1 << 20), dtype=np.float32)


def frame(number):
    given = array.to_device(queue, values[number % 2])
    array.sum(given * given + 2 * given).get()


run(frame)
