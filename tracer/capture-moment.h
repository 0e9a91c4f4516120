/* When to capture. These functions need the lock. */
#pragma once
#include "base.h"

/* A command, a wait, an allocation or a frame's mark. Steps with the same key play the same part in a loop. */
struct step {
  uint64_t key, bytes;
  /* The time since the thread's last step ended, and how much of that passed before this one began. */
  uint64_t ns, gap_ns;
  bool waits, launches, is_mark;
};

/* What is to happen after a step. */
enum moment { GO_ON, BEGIN_STRETCH, END_ROUND, END_STRETCH };

/* Whether to take a stretch that would only be more typical than the last, and any loop round the last. */
struct wishes {
  bool later, outer;
};

enum moment take_step(const struct step *step, struct wishes wishes);
void forget_steps(void);
