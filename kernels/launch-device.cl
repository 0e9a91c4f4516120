// The add of launch.cl, launched from the device. It needs OpenCL C 2.0, or 3.0 with device-side enqueue.
void add(global const uint *a, global const uint *b, global uint *sum) {
  size_t i = get_global_id(0);
  sum[i] += a[i] + b[i];
}

// One work-item enqueues them all. A device's queue is out of order, so each waits for the one before, as in a batch.
kernel void enqueue_adds(global const uint *a, global const uint *b, global uint *sum, global int *failure, uint items,
                         uint count) {
  queue_t queue = get_default_queue();
  clk_event_t before, done;
  for (uint at = 0; at < count; at++) {
    int status = enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(items), at ? 1 : 0, at ? &before : NULL,
                                &done, ^{ add(a, b, sum); });
    if (at) release_event(before);
    if (status != CLK_SUCCESS) {
      *failure = status;
      return;
    }
    before = done;
  }
  release_event(before);
}
