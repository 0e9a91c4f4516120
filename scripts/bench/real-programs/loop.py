"""Runs a program's frames, and prints the median frame in nanoseconds. Usage: PROGRAM slow|fixed FRAMES."""
import statistics, sys, time

FIXED = sys.argv[1] == "fixed"
FRAMES = int(sys.argv[2])


def run(frame, wait=lambda: None):
    times = []
    for number in range(FRAMES):
        wait()
        start = time.perf_counter_ns()
        frame(number)
        times.append(time.perf_counter_ns() - start)
    print(int(statistics.median(times)))
