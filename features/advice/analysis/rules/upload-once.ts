import * as z from 'zod';
import { LEAST_SHARE } from '~/core/stats/verdict';
import { counted } from '~/core/text';
import { formatBytes, formatNs } from '~/core/units/format';
import { estimate, gate } from '../gate';
import { likeTheTrace, replayedSaving, replayEvidence } from '../kernels/tuned';
import type { PatternRule } from '../rule';
import { pointValues, variantCost } from '../saving';
import { uploadOnceCode } from '../snippets/uploads';
import { sumOf } from '../steps';
import type { Step } from '../walk';
import { MAX_CITED } from '../transfers/moves';
import { partsOf, tracedSaving } from '../transfers/traced-saving';
import { unchangedUploads, uploadsSchema, type UploadsParams } from '../transfers/unchanged';
import { loopKernels } from '../traced-names';

const patternSchema = z.object({
  /** These count the uploads of a frame, and say what they cost it. */
  count: z.number(),
  bytes: z.number(),
  costNs: z.number(),
  costsNs: z.array(z.number()),
  hostNs: z.number(),
  frameNs: z.number(),
  resets: z.boolean(),
  mayBeWritten: z.boolean(),
  mayStandIn: z.boolean(),
  /** Other data goes into the same place in between. */
  sharesBuffer: z.boolean(),
  /** The largest uploads come first. */
  cited: z.array(z.object({ call: z.number().int(), api: z.string(), bytes: z.number(), isPlain: z.boolean() })),
  replay: uploadsSchema,
});

/** The proxy has an even sample of the uploads. Few caches hold this much, so the cost of a byte stays the same. */
const MOST_UPLOADS = 32;
const MOST_BYTES = 64 * 2 ** 20;
const ITEM_BYTES = 16;

function proxyOf(uploads: readonly Step[], served: ReadonlySet<Step>): UploadsParams {
  const made = new Set([...served].flatMap(({ role, object }) => (role === 'create' ? [object] : [])));
  const some = uploads.filter((_, at) => at % Math.ceil(uploads.length / MOST_UPLOADS) === 0);
  const shrink = Math.min(1, MOST_BYTES / sumOf(some, ({ bytes }) => bytes));
  return {
    uploads: some.map(({ role, bytes, blocking, object }) => ({
      by: role === 'write' ? 'copy' : role === 'create' ? 'create' : 'map',
      bytes: ITEM_BYTES * Math.ceil((bytes * shrink) / ITEM_BYTES),
      blocking,
      fresh: made.has(object),
    })),
  };
}

function overwrites(other: Step, upload: Step): boolean {
  const isOther = other.object === upload.object && other.hostAddress !== upload.hostAddress;
  const overlaps = other.offset < upload.offset + upload.bytes && upload.offset < other.offset + other.bytes;
  return other.role === 'write' && isOther && overlaps;
}

export const uploadOnce: PatternRule<z.infer<typeof patternSchema>> = {
  name: 'upload-once',
  pattern: patternSchema,
  restsOn: 'transfer',

  find(data, session) {
    const unchanged = unchangedUploads(data, session);
    if (!unchanged) return null;
    const { loop, costNs, costsNs, hostNs, resets, mayBeWritten, mayStandIn } = unchanged;
    const uploads = [...unchanged.uploads].sort((a, b) => b.bytes - a.bytes);
    const largest = uploads.slice(0, MAX_CITED);
    return {
      ...{ count: uploads.length, bytes: sumOf(uploads, ({ bytes }) => bytes), costNs, costsNs, hostNs },
      ...{ frameNs: session.trace.frames.busyNs, resets, mayBeWritten, mayStandIn },
      sharesBuffer: largest.some((upload) => loop.frame.steps.some((other) => overwrites(other, upload))),
      cited: largest.map(({ call, api, bytes, role, meaning, offset }) => ({
        ...{ call, api, bytes },
        isPlain: offset === 0 && (role === 'create' || meaning.extent === 'range'),
      })),
      replay: proxyOf(uploads, unchanged.stepsIn(loop.frame)),
    };
  },

  requests({ replay, costNs, frameNs, resets, mayStandIn }) {
    if (mayStandIn || costNs < LEAST_SHARE * frameNs) return [];
    const variants = ['present', 'once', ...(resets ? ['copied'] : [])];
    const bytes = 4 * sumOf(replay.uploads, (upload) => upload.bytes);
    return [{ proxy: 'uploads', params: replay, variants, bytes, upperBoundNs: costNs }];
  },

  judge(found, [benchmark], session) {
    const { count, bytes, costNs, resets, mayBeWritten, sharesBuffer, cited, replay } = found;
    const size = formatBytes(bytes);
    const fix = resets ? 'Resetting the buffer from a copy on the device' : 'Uploading once';
    if (found.mayStandIn) {
      const atMost = gate(fix, { ns: costNs, lowNs: costNs, highNs: costNs }, session, costNs);
      if ('reason' in atMost) return atMost;
      return {
        reason: `The same ${size} go up in every frame, which takes ${formatNs(atMost.ns)}. Nothing else changes either, so they may be a test picture that stands in for real input. To find out, trace with real input.`,
        unjudged: true,
      };
    }
    const { sameBytes = 0, changedBytes = 0, rounds = null } = session.advice?.tuning?.uploads ?? {};
    if (changedBytes >= bytes && sameBytes === 0) {
      return {
        reason: `The ${size} that go up in every frame looked the same in the tracer’s samples, but the captured frame shows that they change.`,
      };
    }
    const isCertain = sameBytes >= bytes && !resets;
    // The replay dropped every upload that had not changed, so it speaks for this pattern only if those are about all.
    const replayed = isCertain && sameBytes <= (1 + LEAST_SHARE) * bytes && likeTheTrace(rounds, session);
    const fixed = resets ? 'copied' : 'once';
    const proxyBytes = sumOf(replay.uploads, (upload) => upload.bytes);
    const saving = tracedSaving(benchmark, {
      ...{ what: 'the uploads', tracedNs: costNs, eachNs: found.costsNs, scale: bytes / proxyBytes },
      presentNs: (round) => round('present') - round('once'),
      fixedNs: (round) => round(fixed) - round('once'),
    });
    const [before = 0, after = 0] = pointValues(variantCost(benchmark, 'present'), variantCost(benchmark, fixed));
    const condition = `if they never change${mayBeWritten ? ' and no kernel writes them' : ''}`;
    const [largest] = cited;
    const kernels = loopKernels(session.trace);
    const by = replay.uploads[0]?.by ?? 'copy';
    return estimate(
      session,
      { fix, ...(replayed ? { saving: replayedSaving(replayed, session) } : saving), ceilingNs: costNs },
      (_, amount) => ({
        verdict: resets
          ? `Every frame resets memory that the device overwrites by uploading the same ${size}: ${condition}, keep them in a second buffer and copy from that, to save ${amount}.`
          : `Upload once${sharesBuffer ? ', into memory of their own,' : ''} the ${size} that go up again in every frame, ${isCertain ? '' : `${condition}, `}to save ${amount}.`,
        fault: `The same ${size} go up again in every frame`,
        traced: { variant: resets ? 'resets' : by === 'create' ? 'made' : 'written', bytes: largest?.bytes, kernels },
        evidence: [
          ...cited.map(({ call, api, bytes }) => ({ text: `${api} sends ${formatBytes(bytes)} again.`, call })),
          isCertain
            ? 'In the captured frame, the device held every one of those bytes already. Samples of the other frames agree.'
            : `The tracer compared a sample of the bytes each time, and saw no change. It can miss a small one.`,
          `${count === 1 ? 'The upload holds' : `The ${counted(count, 'upload')} hold`} the frame up for ${formatNs(costNs)}.`,
          replayed
            ? replayEvidence(replayed, 'without the uploads')
            : `On this device, sending ${formatBytes(proxyBytes)} and a launch took ${formatNs(before)}, and ${resets ? 'a copy and the launch' : 'the launch alone'} ${formatNs(after)}.`,
        ],
        parts: partsOf({ makes: replay.uploads.some((upload) => upload.fresh), hostNs: found.hostNs }, session),
        ...(largest?.isPlain &&
          !sharesBuffer &&
          uploadOnceCode({ bytes: largest.bytes, made: by === 'create', resets }, kernels)),
      }),
    );
  },
};
