/* Prints a line for every signal that it gets, and ends at SIGTERM with status 7.
   With "own-group" it first leaves its parent's process group, as timeout(1) does. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void heard(int number) {
  dprintf(1, "got %d\n", number);
  if (number == SIGTERM) _exit(7);
}

int main(int argc, char **argv) {
  static const int SIGNALS[] = {SIGINT, SIGQUIT, SIGHUP, SIGUSR1, SIGUSR2, SIGTERM, SIGCONT};
  struct sigaction action = {.sa_handler = heard};
  sigfillset(&action.sa_mask);
  for (size_t at = 0; at < sizeof SIGNALS / sizeof *SIGNALS; at++) sigaction(SIGNALS[at], &action, NULL);
  if (argc > 1 && !strcmp(argv[1], "own-group")) setpgid(0, 0);
  dprintf(1, "ready %d terminals %d%d%d\n", getpid(), isatty(0), isatty(1), isatty(2));
  for (;;) pause();
}
