import * as z from 'zod';
import { NONE } from '~/core/session/trace/tables';
import { counted } from '~/core/text';
import { formatBytes, formatNs } from '~/core/units/format';
import { bound, estimate, gate, ofFrame } from '../gate';
import type { Draft, PatternRule } from '../rule';
import { pointValues, roundFigure, variantCost, variantSaving, widened, type Round } from '../saving';
import { importOnceCode } from '../snippets/uploads';
import { baseOf, measurableFrames, medianBy, sumOf } from '../steps';
import { loopCallsFromNs, type ClObject, type Frame, type Step } from '../walk';
import { IMPORTED, importReader } from '../transfers/imported';
import { allocationNs } from '../transfers/moves';
import { loopKernels } from '../traced-names';

/** Counts and times are those of a frame. */
const patternSchema = z.object({
  kind: z.enum(IMPORTED),
  api: z.string(),
  count: z.number(),
  bytes: z.number(),
  importNs: z.number(),
  releaseNs: z.number(),
  /** This adds what the trace shows to be deferred to first use. */
  costNs: z.number(),
  importCall: z.number().int(),
  releaseCall: z.number().int().nullable(),
});

const FIX = 'Importing once';
const MOST_IMPORTS = 4;
const MOST_BYTES = 64 * 2 ** 20;
/** The largest page that ARM boards use. */
const PAGE_BYTES = 65_536;

const ADVICE = {
  host: 'each array once, for as long as it is allocated',
  handle: "each of the camera's or decoder's buffers once, if the same ones come round",
  graphics: 'each texture or buffer once, if the same ones come round',
};

export const importOnce: PatternRule<z.infer<typeof patternSchema>> = {
  name: 'import-once',
  pattern: patternSchema,

  find(data, session) {
    const frames = measurableFrames(data, session);
    const kindOf = importReader(data, session);
    const importsIn = ({ steps }: Frame): Step[] =>
      steps.filter(({ role, object }) => role === 'create' && object?.parent === NONE && kindOf(object));
    const importing = frames.filter((frame) => importsIn(frame).length > 0);
    if (importing.length <= frames.length / 2) return null;
    const made = importing.flatMap(importsIn).map(({ object }) => object!);
    // An import of the host's own array can be kept only if that array comes round again.
    const arrays = made.filter((memory) => kindOf(memory) === 'host').map(({ hostAddress }) => hostAddress);
    if (arrays.length === made.length && new Set(arrays).size === arrays.length) return null;

    const isOfLoop = (memory: ClObject): boolean =>
      data.calls.startNs[baseOf(data, session, memory).createdBy]! >= loopCallsFromNs(data, session);
    const isOwn = ({ object }: Step): boolean => object !== null && kindOf(object) !== null && isOfLoop(object);
    const middle = (value: (frame: Frame) => number): number => Math.round(medianBy(importing, value));
    const callsNs = (wanted: Step['role']): number =>
      middle(({ steps }) => sumOf(steps, (step) => (step.role === wanted && isOwn(step) ? step.durationNs : 0)));
    const [largest] = importsIn(importing[importing.length >> 1]!).sort((a, b) => b.object!.bytes - a.object!.bytes);
    const { releasedBy } = largest!.object!;
    return {
      ...{ kind: kindOf(largest!.object!)!, api: largest!.api, count: middle((frame) => importsIn(frame).length) },
      bytes: middle((frame) => sumOf(importsIn(frame), ({ object }) => object!.bytes)),
      ...{ importNs: callsNs('create'), releaseNs: callsNs('release') },
      costNs: middle((frame) => allocationNs(frame, isOwn)),
      ...{ importCall: largest!.call, releaseCall: releasedBy === NONE ? null : releasedBy },
    };
  },

  requests({ kind, count, bytes, costNs }) {
    if (kind === 'graphics') return [];
    const each = PAGE_BYTES * Math.ceil(Math.min(Math.max(bytes / count, 1), MOST_BYTES) / PAGE_BYTES);
    const params = { kind, count: Math.min(count, MOST_IMPORTS), bytes: each };
    return [
      { proxy: 'imports', params, variants: ['present', 'kept'], bytes: params.count * each, upperBoundNs: costNs },
    ];
  },

  judge({ kind, api, count, bytes, importNs, releaseNs, costNs, importCall, releaseCall }, [benchmark], session) {
    const fault = `Every frame imports ${counted(count, 'memory object')} (${formatBytes(bytes)})`;
    const wording = (amount: string, last: string, ns: number): Draft => ({
      verdict: `${fault}: import ${ADVICE[kind]}, to save ${amount}.`,
      fault,
      evidence: [
        { text: `${api} takes ${formatNs(importNs)} a frame.`, call: importCall },
        releaseCall !== null && { text: `Releasing takes ${formatNs(releaseNs)} a frame.`, call: releaseCall },
        last,
      ],
      parts: ns > costNs ? ['allocate', 'launch'] : ['allocate'],
      ...importOnceCode(loopKernels(session.trace)),
    });
    const byProxy = variantSaving(benchmark, 'present', 'kept');
    if ('missing' in byProxy) {
      const why = byProxy.missing ? `It could not be measured here. ${byProxy.missing} ` : '';
      const bounded = bound(session, { fix: FIX, ceilingNs: costNs }, (ns) =>
        wording(
          `at most ${ofFrame(ns, session)}`,
          `${why}The figure is the traced calls' own time, without any that the driver defers.`,
          ns,
        ),
      );
      // Cheap calls do not rule the fix out, where measuring would show what the first launch pays.
      const isOpen = kind !== 'graphics' && !byProxy.isUnsupported && bounded !== null && 'reason' in bounded;
      const unmeasured = gate(FIX, byProxy, session);
      return isOpen && 'reason' in unmeasured ? unmeasured : bounded;
    }
    // A driver may map the memory for the device only when a kernel first uses it.
    const scale = count / Math.min(count, MOST_IMPORTS);
    const firstUseNs = (round: Round): number => scale * Math.max(0, round('present', 'use') - round('kept', 'use'));
    const saving = widened(
      roundFigure(benchmark, (round) => Math.max(costNs, importNs + releaseNs + firstUseNs(round))),
      costNs,
      scale * byProxy.ns,
    );
    const { partsNs } = session.trace.frames;
    const [present = 0, kept = 0] = pointValues(variantCost(benchmark, 'present'), variantCost(benchmark, 'kept'));
    const measured = `On this device, importing, a launch and releasing took ${formatNs(present)}, and a launch on kept imports ${formatNs(kept)}.`;
    const ceilingNs = costNs + partsNs.launch + partsNs.compute;
    return estimate(session, { fix: FIX, saving, ceilingNs }, ({ ns }, amount) => wording(amount, measured, ns));
  },
};
