"""Marks a frame and some ranges for each line of its input. It is in a range whenever it waits for the next."""
import asyncio
import ctypes
import os
import sys

import clgauge

opencl = ctypes.CDLL("libOpenCL.so.1").clUnloadCompiler


@clgauge.range
def plain(value):
    return value


@clgauge.range("steps")
def steps():
    yield opencl()


@clgauge.range("task")
async def task():
    await asyncio.sleep(0)
    opencl()
    return 3


while True:
    with clgauge.range("waiting"):
        os.write(1, plain.__name__.encode() + b"\n")
        if not sys.stdin.readline():
            break
    clgauge.frame()
    assert plain(2) == 2 and len(list(steps())) == 1 and asyncio.run(task()) == 3
    try:
        with clgauge.range(404):
            raise KeyError
    except KeyError:
        pass
