/* Two builds of this differ only in the function's name, and are loaded at one address in turn. */
void NAME(const char *path, void (*next)(const char *)) {
  next(path);
  __asm__ volatile("" ::: "memory");
}
