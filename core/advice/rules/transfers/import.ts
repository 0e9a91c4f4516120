import * as z from 'zod';
import { formatBytes } from '../../../units/format';
import { bound, ofFrame } from '../../gate';
import type { PatternRule } from '../../rule';
import type { Step } from '../../walk';
import {
  bytesIn,
  cite,
  citedEvidence,
  citedSchema,
  costNs,
  isHostCopy,
  isLarge,
  loopWith,
  ordinaryFrame,
} from './moves';

/** The first that the device has is advised. */
const EXTENSIONS = [
  'cl_arm_import_memory_dma_buf',
  'cl_khr_external_memory_dma_buf',
  'cl_arm_import_memory_host',
] as const;

const patternSchema = z.object({
  extension: z.enum(EXTENSIONS),
  bytes: z.number(),
  copyNs: z.number(),
  copies: z.array(citedSchema),
});

const DMA_BUF = 'if a camera, a decoder or a display hands them over as dma-bufs';
const LAUNCH = 'clEnqueueNDRangeKernel(queue, kernel, ...);';

const WAYS: Record<(typeof EXTENSIONS)[number], { condition: string; after: string }> = {
  cl_arm_import_memory_dma_buf: {
    condition: DMA_BUF,
    after: `/* Once for each of the camera's buffers: */
cl_import_properties_arm type[] = {CL_IMPORT_TYPE_ARM, CL_IMPORT_TYPE_DMA_BUF_ARM, 0};
in = clImportMemoryARM(context, CL_MEM_READ_WRITE, type, &fd, size, &status);
/* In every frame: */
${LAUNCH}`,
  },
  cl_khr_external_memory_dma_buf: {
    condition: DMA_BUF,
    after: `/* Once for each of the camera's buffers: */
cl_mem_properties handle[] = {CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR, dup(fd), 0};
in = clCreateBufferWithProperties(context, handle, CL_MEM_READ_WRITE, size, NULL, &status);
/* In every frame: */
clEnqueueAcquireExternalMemObjectsKHR(queue, 1, &in, ...);
${LAUNCH}
clEnqueueReleaseExternalMemObjectsKHR(queue, 1, &in, ...);`,
  },
  cl_arm_import_memory_host: {
    condition: 'if they stay in the same pages of host memory',
    after: `/* Once for each array, which starts at a page: */
in = clImportMemoryARM(context, CL_MEM_READ_WRITE, NULL, pixels, size, &status);
/* In every frame: */
${LAUNCH}`,
  },
};

const isLargeCopy = (step: Step): boolean => isHostCopy(step) && isLarge(step);

export const importInsteadOfCopy: PatternRule<z.infer<typeof patternSchema>> = {
  name: 'import-instead-of-copy',
  pattern: patternSchema,

  find(data, session) {
    const extension = EXTENSIONS.find((name) => session.trace.devices[0]?.extensions.includes(name));
    const loop = extension && loopWith(data, session, isLargeCopy);
    if (!extension || !loop) return null;
    const bytes = bytesIn(loop.frame, isLargeCopy);
    return {
      extension,
      bytes,
      copyNs: costNs(loop, isLargeCopy),
      copies: cite(ordinaryFrame(loop, isLargeCopy), isLargeCopy),
    };
  },

  judge({ extension, bytes, copyNs, copies }, _, session) {
    const { condition, after } = WAYS[extension];
    return bound(session, { fix: 'Importing the frames', ceilingNs: copyNs }, (ns) => ({
      verdict: `Import the frames instead of copying ${formatBytes(bytes)} for each, ${condition}, to save at most ${ofFrame(ns, session)}.`,
      evidence: [
        ...copies.map(citedEvidence),
        { text: `The device has ${extension}. An import has costs of its own, which "clgauge run transfer" measures.` },
      ],
      parts: ['transfer'],
      before: `clEnqueueWriteBuffer(queue, in, CL_TRUE, 0, size, pixels, ...);\n${LAUNCH}`,
      after,
    }));
  },
};
