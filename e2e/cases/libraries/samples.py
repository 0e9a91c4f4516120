"""Runs each sample in a JSON list on standard input as a user's script would, with the names that samples may use."""
import json, sys
import numpy as np, pyopencl as cl

context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
halve = cl.Program(context, "kernel void halve(global float *a) { a[get_global_id(0)] /= 2; }").build().halve
samples = json.load(sys.stdin)
for sample in samples:
    buffer, source, target = (cl.Buffer(context, cl.mem_flags.ALLOC_HOST_PTR, 4096) for _ in range(3))
    data, result = np.ones(1024, np.float32), np.ones(1024, np.float32)
    names = dict(frames=range(2), dtype=np.float32, rows=data.reshape(16, 64), arguments=[buffer])
    exec(sample, {**globals(), **names, "produce": lambda array: array.fill(1), "consume": np.sum})
    queue.finish()
print(len(samples))
