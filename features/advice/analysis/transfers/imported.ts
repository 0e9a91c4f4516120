// Tells memory that was imported from memory that OpenCL allocated.
import { CL } from '~/core/opencl-constants';
import type { TraceSession } from '~/core/session/schema';
import type { TraceData } from '~/core/session/trace';
import { callFacts } from '~/core/session/trace/facts';
import { meaningOf } from '~/features/trace/analysis/meanings';
import { baseOf } from '../steps';
import type { ClObject } from '../walk';

/** A `handle` is a dma-buf or another API's memory. `graphics` is OpenGL's or EGL's. */
export const IMPORTED = ['host', 'handle', 'graphics'] as const;
export type Imported = (typeof IMPORTED)[number];

/** With this flag of cl_qcom_ext_host_ptr, a buffer's host pointer describes an ION buffer or a dma-buf. */
const MEM_EXT_HOST_PTR_QCOM = 1 << 29;
const HOST_FLAGS = CL.MEM_USE_HOST_PTR | CL.MEM_ALLOC_HOST_PTR | CL.MEM_COPY_HOST_PTR;

/** Gives a function that says what lies behind a buffer, an image or a view of one; null if it was not imported. */
export function importReader(data: TraceData, session: TraceSession): (memory: ClObject) => Imported | null {
  const { apis, devices } = session.trace;
  const kindOf = ({ createdBy, flags }: ClObject): Imported | null => {
    if (flags & MEM_EXT_HOST_PTR_QCOM && flags & CL.MEM_USE_HOST_PTR) return 'handle';
    const meaning = meaningOf(apis[data.calls.api[createdBy] ?? -1]);
    if (!meaning.imports) return null;
    if (meaning.operation === 'share-graphics') return 'graphics';
    const { imports } = callFacts(data, createdBy);
    if (imports) return imports === 'nothing' ? null : imports;
    // Older traces do not say what a list of properties held.
    const canImport = !(flags & HOST_FLAGS) && devices[0]?.extensions.includes('cl_khr_external_memory');
    return meaning.operation !== 'create-with-properties' || canImport ? 'handle' : null;
  };
  const kinds = new Map<ClObject, Imported | null>();
  return (memory) => {
    const base = baseOf(data, session, memory);
    if (!kinds.has(base)) kinds.set(base, kindOf(base));
    return kinds.get(base) ?? null;
  };
}
