/* Shells and some runtimes define getenv themselves. */
#include <string.h>

extern char **environ;

char *getenv(const char *name) {
  size_t length = strlen(name);
  for (char **each = environ; *each; each++)
    if (!strncmp(*each, name, length) && (*each)[length] == '=') return *each + length + 1;
  return NULL;
}
