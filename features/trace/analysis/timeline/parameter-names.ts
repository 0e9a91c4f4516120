// What the OpenCL specification calls a call's parameters.

/** The keys are the plain words for what a trace records. Every row that fits a name adds its own, and later rows override. */
const NAMES: [api: RegExp, names: Record<string, string>][] = [
  [/^Enqueue/, { Queue: 'command_queue', 'Wait list': 'event_wait_list' }],
  [/^(Enqueue)?WaitForEvents$/, { 'Wait list': 'event_list' }],
  [/^Get\w+Info$/, { 'Asks for': 'param_name' }],
  [
    /^(Flush|Finish|Enqueue(Marker|Barrier|WaitForEvents)\w*|(Retain|Release|Get)CommandQueue\w*)$/,
    { Object: 'command_queue' },
  ],
  [/^(Retain|Release|Get)Context/, { Object: 'context' }],
  [/^(Retain|Release|Get)Sampler/, { Object: 'sampler' }],
  [/^((Retain|Release|Get|Set|EnqueueUnmap)MemObject)/, { Object: 'memobj' }],
  [/^((Retain|Release|Get|Set|Build|Compile)Program|CreateKernelsInProgram)/, { Object: 'program' }],
  [/^((Retain|Release|Get|Set|EnqueueNDRange)Kernel|EnqueueTask)/, { Object: 'kernel' }],
  [/^(Build|Compile|Link)Program$/, { Options: 'options' }],
  [/^SetKernelArg/, { Index: 'arg_index', Value: 'arg_value' }],
  [
    /^EnqueueNDRangeKernel$/,
    { 'Global size': 'global_work_size', 'Local size': 'local_work_size', 'Global offset': 'global_work_offset' },
  ],

  [/^(Create(?!KernelsInProgram)|Clone|Link|SVMAlloc|ImportMemory)/, { Object: 'Returns' }],
  [/^(Create(Buffer|SubBuffer|Image|Pipe|From)|SVMAlloc|ImportMemory|EnqueueMigrate)/, { Flags: 'flags' }],
  [/^Create(Buffer|Image)/, { 'Host address': 'host_ptr' }],
  [/^(CreateBuffer|SVMAlloc|ImportMemory)/, { Size: 'size' }],
  [/^CreateSubBuffer$/, { With: 'buffer' }],
  [/^CreateKernel$/, { With: 'program' }],
  [/^CloneKernel$/, { With: 'source_kernel' }],
  [/^CreateCommandQueue/, { Flags: 'properties' }],
  [/^SVMFree$/, { Object: 'svm_pointer' }],

  [/^Enqueue(Read|Write|Map|Fill)Buffer/, { Object: 'buffer' }],
  [/^Enqueue(Read|Write|Map|Fill)Buffer$/, { Offset: 'offset', Size: 'size' }],
  [/^Enqueue(Read|Write)BufferRect$/, { Origin: 'buffer_origin', Region: 'region' }],
  [/^(Enqueue(Read|Write|Map|Fill)|Get)Image/, { Object: 'image', Origin: 'origin', Region: 'region' }],
  [/^EnqueueRead/, { Blocking: 'blocking_read', 'Host address': 'ptr' }],
  [/^EnqueueWrite/, { Blocking: 'blocking_write', 'Host address': 'ptr' }],
  [/^EnqueueMap/, { Blocking: 'blocking_map', Flags: 'map_flags', 'Host address': 'Returns' }],
  [/^EnqueueUnmapMemObject$/, { 'Host address': 'mapped_ptr' }],
  [/^Enqueue(FillBuffer|SVMMemFill)$/, { Pattern: 'pattern', Size: 'size' }],
  [/^EnqueueFillImage$/, { Pattern: 'fill_color' }],
  [/^EnqueueCopy(Buffer|Image)/, { 'Source origin': 'src_origin', Origin: 'dst_origin', Region: 'region' }],
  [/^EnqueueCopyBuffer/, { From: 'src_buffer', To: 'dst_buffer', 'Source offset': 'src_offset' }],
  [/^EnqueueCopyImage/, { From: 'src_image', To: 'dst_image' }],
  [/^EnqueueCopyBufferToImage$/, { To: 'dst_image' }],
  [/^EnqueueCopy(ImageTo)?Buffer$/, { To: 'dst_buffer', Offset: 'dst_offset' }],
  [/^EnqueueCopyBuffer$/, { Size: 'size' }],
  [/^EnqueueSVM(Map|Unmap|MemFill)$/, { Object: 'svm_ptr' }],
  [/^EnqueueSVMMap$/, { Blocking: 'blocking_map', Flags: 'flags', Size: 'size' }],
  [/^EnqueueSVMMemcpy$/, { Blocking: 'blocking_copy', From: 'src_ptr', To: 'dst_ptr', Size: 'size' }],
];

/** What is no parameter, such as the size of an image's region, keeps its plain word. So does most of an extension's call. */
export function withParameterNames(api: string, facts: Record<string, string | null>): Record<string, string> {
  const names: Record<string, string> = Object.assign(
    {},
    ...NAMES.map(([fits, own]) => fits.test(api.slice(2)) && own),
  );
  const named = Object.entries(facts).flatMap(([word, value]) => {
    const name = names[word] ?? word;
    // An object's description begins with its kind, which the name may have said.
    return value ? [[name, value.replace(new RegExp(`^${name} `), '')] as const] : [];
  });
  return Object.fromEntries(named);
}
