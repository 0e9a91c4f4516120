"""Marks frames and named ranges for `clgauge trace`, and does nothing when the program is not traced.

    import clgauge

    @clgauge.range("filter")          # or @clgauge.range, which takes the function's name
    def sharpen(image): ...

    while True:
        clgauge.frame()               # at the start of each frame, on one thread
        with clgauge.range("decode"):
            ...

A name is cut at 120 bytes of UTF-8. Copy this file into your program freely.
"""
import functools
import os

# `range` is left out, so that `import *` does not hide the built-in.
__all__ = ["frame", "begin", "end"]


def _find_marker():
    """The tracer answers this option of prctl itself, by filling in the function."""
    if "CLGAUGE_TRACE_SPOOL" not in os.environ:
        return None
    try:
        import ctypes
    except ImportError:
        return None

    marker = ctypes.c_void_p()
    ctypes.PyDLL(None).prctl(0x636C6731, ctypes.byref(marker), None, None, None)
    # This kind of function keeps the GIL, so a mark never hands the interpreter to another thread.
    return ctypes.PYFUNCTYPE(None, ctypes.c_int, ctypes.c_char_p)(marker.value) if marker.value else None


_mark = _find_marker()


def frame():
    """Marks the start of a frame."""
    if _mark:
        _mark(0, None)


def begin(name):
    """Begins a range."""
    if _mark:
        _mark(1, str(name).encode("utf-8", "replace"))


def end(name):
    """Ends the calling thread's latest range of that name."""
    if _mark:
        _mark(2, str(name).encode("utf-8", "replace"))


class _Range:
    def __init__(self, name):
        self.name = name

    def __enter__(self):
        begin(self.name)

    def __exit__(self, *error):
        end(self.name)

    def __call__(self, function):
        if not _mark:
            return function
        import inspect

        # Calling one of these only makes an object. The range is to last until its work is done.
        if inspect.iscoroutinefunction(function):

            async def marked(*args, **keywords):
                with self:
                    return await function(*args, **keywords)

        elif inspect.isgeneratorfunction(function):

            def marked(*args, **keywords):
                with self:
                    return (yield from function(*args, **keywords))

        else:

            def marked(*args, **keywords):
                with self:
                    return function(*args, **keywords)

        return functools.wraps(function)(marked)


def range(name):
    """A range, for a `with` statement or as a decorator."""
    return _Range(getattr(name, "__qualname__", name))(name) if callable(name) else _Range(name)
