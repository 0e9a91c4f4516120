/* What frame.c needs beside OpenCL. This file and support.c are the same for every frame. */
#ifndef SUPPORT_H
#define SUPPORT_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stddef.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Ends the program with status 2 if OpenCL gave an error. */
#define CHECK(status) check_status(status, #status, __FILE__, __LINE__)
void check_status(cl_int status, const char *call, const char *file, int line);

/* Memory of the host's that OpenCL reads or writes. */
struct host {
  /* This names an output in messages. */
  const char *name;
  /* The file has what an input holds, or what an output should, with no padding. */
  const char *file;
  /* An output is checked if it has this hash of the captured bytes. */
  const char *sha256;
  /* The size is in bytes of a row, rows and slices. A pitch of 0 means no padding. */
  size_t size[3], row_pitch, slice_pitch;
  /* The address is a multiple of this, and of no higher power of two up to 4096. */
  size_t alignment;
  /* The driver gives the address and the pitches. */
  int is_mapped;
  void *at;
  /* A kernel had this output, so it is a fault if none of it is written. */
  int follows_kernel;
  /* These hold what the first run got, and which of those bytes come from undefined memory. */
  unsigned char *got, *is_undefined;
  int has_varied;
};

/* The device on which the frame was captured is chosen if it is there. */
extern const char captured_device[];
extern cl_context context;
extern cl_device_id device;

/* frame.c has these. The middle three are called for each run, and only frame() is timed. */
void set_up(void);
void before_frame(void);
void frame(void);
void after_frame(void);
void clean_up(void);

cl_program from_source(const char *file);
cl_program from_il(const char *file);
/* Another device than the captured one takes the source, unless that is NULL. */
cl_program from_binary(const char *file, const char *source);
/* These print the log if they fail. */
void build(cl_program program, const char *options);
void compile(cl_program program, const char *options, cl_uint count, const char **files, const char **names);
cl_program link_programs(const char *options, cl_uint count, const cl_program *inputs);

/* A trace cannot tell these arguments from a null buffer, whose size is another where pointers have another width. */
cl_int set_arg_or_null(cl_kernel kernel, cl_uint index, size_t size, const void *value);

void allocate_inputs(struct host *inputs, size_t count);
void allocate_outputs(struct host *outputs, size_t count);
void free_hosts(struct host *hosts, size_t count);
/* Fills an input from its file again. */
void reload(struct host *input);
void write_mapped(struct host *mapping, const struct host *input);

/* These reach memory whatever its flags, and wait. The region is NULL for a buffer. */
void put(cl_mem memory, const size_t *region, const struct host *input);
void get(cl_mem memory, const size_t *region, struct host *output);
extern cl_command_queue support_queue;

/*
 * Timed runs skip the next two. The others fill undefined memory with different bytes, to find what part of an output
 * depends on it, which is not compared.
 */
void mark_undefined(cl_mem memory, const size_t *region);
void check(struct host *output);
/* This is the byte for undefined memory, or NULL in a timed run. */
extern const unsigned char *filler;

#endif
