"""Runs a program's frames, and prints the median frame in nanoseconds. Usage: PROGRAM FRAMES [LOOP]."""
import statistics, sys, time


def run(frame):
    times = []
    for number in range(int(sys.argv[1])):
        start = time.perf_counter_ns()
        frame(number)
        times.append(time.perf_counter_ns() - start)
    print(int(statistics.median(times)))
