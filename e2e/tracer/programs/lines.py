"""Calls OpenCL from many kinds of place, and prints for each call the frames that Python itself sees.

lines.py LIBRARY [daemons]
"""
import asyncio
import atexit
import ctypes
import json
import os
import sys
import threading
import time

libc = ctypes.CDLL(None)
opencl = ctypes.CDLL(sys.argv[1]).clUnloadCompiler
opencl_with_gil = ctypes.PyDLL(sys.argv[1]).clUnloadCompiler


def expect():
    frame, found = sys._getframe(1), []
    while frame:
        file = os.fsencode(frame.f_code.co_filename).decode("utf-8", "replace")
        found.append({"function": frame.f_code.co_name, "file": file, "line": frame.f_lineno})
        frame = frame.f_back
    print(json.dumps(found), flush=True)


def call(function=opencl):
    return expect(), function()


class Buffer:
    def __init__(self):
        call()

    def __del__(self):
        call()


def frames():
    for _ in range(2):
        yield call()


async def later():
    await asyncio.sleep(0)
    call()


def deep(levels, then):
    return deep(levels - 1, then) if levels else then()


def on_native_thread():
    thread = ctypes.c_ulong()
    print([], flush=True)
    libc.pthread_create(ctypes.byref(thread), None, opencl, None)
    libc.pthread_join(thread, None)


def everywhere():
    call()
    call(opencl_with_gil)
    # The interpreter specialises code that has run often.
    for _ in range(40):
        Buffer()
    list(frames())
    [call() for _ in range(2)]
    sorted(
        [1, 2],
        key=lambda _: call(),
    )
    asyncio.run(later())
    deep(100, call)
    try:
        raise ValueError
    except ValueError:
        call()
    # Each of these code objects is freed before the next is made, which mostly takes its address.
    for number in range(40):
        exec(compile("\n" * (number % 3) + "call()", "made%d.py" % (number % 2), "exec"))
    for name, file in [("größe", "é.py"), ("画像", "/画像/a.py"), ("f", "\U0001f4f7.py"), ("f", "\udcff.py")]:
        exec(compile("def %s(): call()\n%s()" % (name, name), file, "exec"), dict(globals()))
    sys.settrace(lambda *_: sys.gettrace())
    call()
    sys.settrace(None)
    thread = threading.Thread(target=call)
    thread.start()
    thread.join()
    on_native_thread()
    if os.fork() == 0:
        call()
        os._exit(0)
    os.wait()
    # The C library runs its handler last, once the interpreter has gone.
    atexit.register(print, [])
    atexit.register(call)
    libc.__cxa_atexit(opencl, None, None)


def leave_daemons():
    """Ends the interpreter while its threads call OpenCL without the GIL, as the comparisons of a long sort."""
    items = libc.calloc
    items.restype = ctypes.c_void_p
    ending, started = threading.Event(), threading.Semaphore(0)

    def sort():
        ending.wait()
        opencl()
        started.release()
        libc.qsort(ctypes.c_void_p(items(1 << 24, 1)), ctypes.c_size_t(1 << 24), ctypes.c_size_t(1), opencl)

    for _ in range(2):
        threading.Thread(target=deep, args=(20, sort), daemon=True).start()
    atexit.register(lambda: (ending.set(), started.acquire(), started.acquire(), time.sleep(0.001)))


leave_daemons() if sys.argv[2:] == ["daemons"] else everywhere()
