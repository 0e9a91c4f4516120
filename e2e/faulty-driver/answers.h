/* Ways to answer a call in the real driver's place. Each gives 1 if it has answered. */
#define ARGUMENT(type, index) ((type)call->argument[index])
#define REAL(NAME) ((__typeof__(NAME) *)real_entry_point(#NAME))

static inline int answer(struct call *call, int32_t status) {
  call->result = (uintptr_t)(intptr_t)status;
  return 1;
}

/* For calls that return a pointer, and their status through an argument. */
static inline int answer_null(struct call *call, int status_index, int32_t status) {
  if (call->argument[status_index]) *ARGUMENT(int32_t *, status_index) = status;
  return answer(call, 0);
}

static inline int answer_info(struct call *call, const char *name, uint32_t query, const void *value, size_t bytes) {
  if (!is(call, name) || ARGUMENT(uint32_t, 1) != query) return 0;
  if (call->argument[3]) memcpy(ARGUMENT(void *, 3), value, bytes);
  if (call->argument[4]) *ARGUMENT(size_t *, 4) = bytes;
  return answer(call, 0);
}

/* Gives this function to whoever asks for the address of an extension's `name`. */
static inline int answer_address(struct call *call, const char *name, void *function) {
  int index = is(call, "clGetExtensionFunctionAddressForPlatform");
  if ((!index && !is(call, "clGetExtensionFunctionAddress")) || strcmp(ARGUMENT(const char *, index), name)) return 0;
  call->result = (uintptr_t)function;
  return 1;
}
