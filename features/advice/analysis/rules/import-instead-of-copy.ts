import * as z from 'zod';
import { ARM_IMPORT, IMPORT_KINDS, importKindsOf, isImportUncertain, type ImportKind } from '~/core/imports';
import { formatBytes } from '~/core/units/format';
import { bound, gate, ofFrame } from '../gate';
import type { Benchmark } from '~/core/session/advice';
import type { PatternRule } from '../rule';
import { importCode } from '../snippets/transfers';
import type { Step } from '../walk';
import {
  bytesIn,
  cite,
  citedEvidence,
  citedSchema,
  costNs,
  isHostCopy,
  isLarge,
  ordinaryFrame,
} from '../transfers/moves';
import { loopWithChanging } from '../transfers/unchanged';
import { copiedSizes, loopKernels } from '../traced-names';

const kindSchema = z.enum(IMPORT_KINDS);

const patternSchema = z.object({
  extension: kindSchema,
  /** These kinds are tried where the driver lists none. The first that works takes the place of `extension`. */
  trying: z.array(kindSchema).optional(),
  bytes: z.number(),
  copyNs: z.number(),
  copies: z.array(citedSchema),
});

const FIX = 'Importing the frames';
const DMA_BUF = 'if a camera, a decoder or a display hands them over as dma-bufs';
const CONDITIONS: Record<ImportKind, string> = {
  cl_arm_import_memory_dma_buf: DMA_BUF,
  cl_khr_external_memory_dma_buf: DMA_BUF,
  cl_arm_import_memory_host: 'if they stay in the same pages of host memory',
};

/** A trial only asks whether an import works, so one page of the largest size that ARM boards use is enough. */
const TRIAL = { bytes: 65_536 };

const isLargeCopy = (step: Step): boolean => isHostCopy(step) && isLarge(step);

/** Why the kinds that were tried did not work, each cause once; null if nothing says. */
function causesIn(trial: Benchmark | undefined): string | null {
  return [...new Set(Object.values(trial?.lacks ?? {}))].join(' ') || null;
}

export const importInsteadOfCopy: PatternRule<z.infer<typeof patternSchema>> = {
  name: 'import-instead-of-copy',
  restsOn: 'transfer',
  pattern: patternSchema,

  find(data, session) {
    const [device = { extensions: [] }] = session.trace.devices;
    const kinds = importKindsOf(device);
    const [extension] = kinds;
    const loop = extension && loopWithChanging(data, session, isLargeCopy);
    if (!extension || !loop) return null;
    return {
      extension,
      ...(isImportUncertain(device, extension) && { trying: kinds }),
      bytes: bytesIn(loop.frame, isLargeCopy),
      copyNs: costNs(loop, isLargeCopy),
      copies: cite(ordinaryFrame(loop, isLargeCopy), isLargeCopy),
    };
  },

  requests: ({ trying, copyNs }) =>
    trying ? [{ proxy: 'import', params: TRIAL, variants: trying, ...TRIAL, upperBoundNs: copyNs }] : [],

  judge({ extension, trying, bytes, copyNs, copies }, [trial], session, inWindow) {
    const kind = trying ? trying.find((each) => trial?.rounds[each]) : extension;
    const causes = causesIn(trial);
    if (!kind) {
      const isUnsupported = causes !== null && Object.keys(trial!.lacks).every((each) => trial!.unsupported?.[each]);
      const refusal = gate(FIX, { missing: causes, isUnsupported }, session, copyNs);
      return 'reason' in refusal ? refusal : null;
    }
    const { sentBytes } = copiedSizes(copies);
    const offer = trying
      ? `The driver lists only ${ARM_IMPORT}, and such an import worked.`
      : `The device has ${kind}.`;
    return bound(session, { fix: FIX, ceilingNs: copyNs }, (ns) => ({
      verdict: `Import the frames instead of copying ${formatBytes(bytes)} for each, ${CONDITIONS[kind]}, to save at most ${ofFrame(ns, session)}.`,
      fault: `Every frame copies ${formatBytes(bytes)} that this device could import`,
      evidence: [
        ...copies.map(citedEvidence),
        `${offer} An import has costs of its own, which ${inWindow ? '“Run”' : '"clgauge run transfer"'} measures.`,
        causes && kind !== extension && `A dma-buf could not be imported here. ${causes}`,
      ],
      parts: ['transfer'],
      ...(sentBytes > 0 && importCode(kind, session.device?.api ?? 120, sentBytes, loopKernels(session.trace))),
    }));
  },
};
