import type { Benchmark } from '~/core/session/advice';
import { LEAST_SHARE } from '~/core/stats/verdict';
import { capitalised } from '~/core/results/verdict-text';
import { counted, listed } from '~/core/text';
import { formatBytes, formatNs } from '~/core/units/format';
import { estimate, gate, TRY_IT } from '../gate';
import type { CheckedSaving } from '../likeness';
import { advice, type PatternRule } from '../rule';
import { pointValues, summed, variantCost } from '../saving';
import { argumentsCode, askLessCode, piecesCode } from '../snippets/pieces';
import type { Snippet } from '../snippets/snippet';
import { sumOf } from '../steps';
import { ASK_EVERY } from '../transfers/pieces';
import {
  findSmallTransfers,
  smallTransfersSchema,
  type SmallTransfers,
  type TracedGroup,
} from '../transfers/small-transfers';
import { partsOf, tracedSaving } from '../transfers/traced-saving';
import { loopKernels } from '../traced-names';

const FIX = 'Merging the small transfers';

function costOf({ movingNs, launchNs }: TracedGroup): number {
  return movingNs + launchNs;
}

function measuredOf({ groups, frameNs }: SmallTransfers): TracedGroup[] {
  return groups.filter((group) => !group.mayBeResults && costOf(group) >= LEAST_SHARE * frameNs);
}

/** "720 writes of 1.25 KiB". */
function transfersText({ shape: { by, way, bytes }, count }: TracedGroup): string {
  return `${counted(count, { copy: way, map: 'map', create: 'new buffer' }[by])} of ${formatBytes(bytes)}`;
}

function remedyText({ shape: { remedy, way, by, bytes, bufferPitch, steps }, isRange }: TracedGroup): string {
  const [isWrite, each] = [way === 'write', steps > 1 ? 'each run of them' : 'them'];
  const rectangle = isRange ? ` (clEnqueue${capitalised(way)}BufferRect)` : '';
  const one = bufferPitch > bytes ? `one rectangular ${way}` : `one ${way}`;
  switch (remedy) {
    case 'join':
      return by === 'map' ? 'map the whole range once' : `they adjoin, so merge ${each} into one ${way}`;
    case 'rectangle':
      return `they are evenly spaced, so merge ${each} into one rectangular ${way}${rectangle}`;
    case 'pack':
      return isWrite ? `gather ${each} in one array for ${one}` : `fetch ${each} into one array with ${one}`;
    case 'scatter':
      return isWrite
        ? `pack ${each} into one write, and let a kernel put them in place`
        : `let a kernel gather ${each} for one read`;
    case 'one-buffer':
      return `keep their data side by side in one buffer, and move ${each} in one ${way}`;
    case 'arguments':
      return 'pass those values as kernel arguments';
    case 'batch':
      return isWrite
        ? 'send all their data in one write, and give each launch its offset'
        : 'collect the results on the device for one read';
    case 'ask-less':
      return `ask less often, such as once in ${ASK_EVERY} passes, if they only decide when a loop ends`;
  }
}

function codeOf({ shape, isRange }: TracedGroup, kernels: readonly string[]): Snippet | undefined {
  const { remedy, by, way, bytes, bufferPitch } = shape;
  if (by !== 'copy' || !isRange) return undefined;
  if (remedy === 'arguments') return argumentsCode(bytes, kernels);
  if (remedy === 'ask-less') return askLessCode(bytes, ASK_EVERY, kernels);
  const isPlain = remedy === 'join' || remedy === 'rectangle' || (remedy === 'pack' && bufferPitch === bytes);
  return isPlain
    ? piecesCode({ ...shape, verb: way === 'write' ? 'Write' : 'Read', packs: remedy === 'pack' })
    : undefined;
}

function proxyCount({ replay: { steps, pieces, clears } }: TracedGroup): number {
  return steps * (pieces + Number(clears));
}

function savingOf(group: TracedGroup, benchmark: Benchmark | undefined): CheckedSaving {
  return tracedSaving(benchmark, {
    ...{
      what: 'the transfers',
      tracedNs: costOf(group),
      eachNs: group.costsNs,
      scale: group.count / proxyCount(group),
    },
    presentNs: (round) => round('present'),
    fixedNs: (round) => round('merged'),
  });
}

export const mergeTransfers: PatternRule<SmallTransfers> = {
  name: 'merge-transfers',
  pattern: smallTransfersSchema,
  restsOn: 'transfer',
  find: findSmallTransfers,

  requests: (found) =>
    measuredOf(found).map((group) => {
      const { pieces, steps, bufferPitch, hostPitch } = group.replay;
      const bytes = 3 * pieces * steps * Math.max(bufferPitch, hostPitch);
      return {
        proxy: 'pieces',
        params: group.replay,
        variants: ['present', 'merged'],
        bytes,
        upperBoundNs: costOf(group),
      };
    }),

  judge(found, benchmarks, session) {
    const all = measuredOf(found).map((group, at) => ({
      group,
      benchmark: benchmarks[at],
      ...savingOf(group, benchmarks[at]),
    }));
    const gaining = all.filter(({ group, saving }) => !('reason' in gate(FIX, saving, session, costOf(group))));
    const sure = gaining.filter(({ doubt }) => !doubt);
    const chosen = sure.length > 0 ? sure : (gaining.length > 0 ? gaining : all).slice(0, 1);
    const [first] = chosen;
    if (!first) {
      const dearest = found.groups.reduce((most, group) => (costOf(group) > costOf(most) ? group : most));
      const ns = costOf(dearest);
      const atMost = gate(FIX, { ns, lowNs: ns, highNs: ns }, session, ns);
      if ('reason' in atMost) return atMost;
      return {
        reason: `Every frame waits for ${transfersText(dearest)} between launches, and reads nothing else. If the host can do without each until the end, collect them on the device for one read, to save at most ${formatNs(atMost.ns)}. ${TRY_IT}`,
        unjudged: true,
        ...{ fault: `Every frame waits for ${transfersText(dearest)} between launches`, call: dearest.call },
      };
    }
    // The groups have no transfer in common, but they may lie between the same launches.
    const launchNs = Math.min(
      sumOf(chosen, ({ group }) => group.launchNs),
      Math.max(session.trace.frames.partsNs.launch, first.group.launchNs),
    );
    const ceilingNs = sumOf(chosen, ({ group }) => group.movingNs) + launchNs;
    const claim = { fix: FIX, saving: summed(chosen.map(({ saving }) => saving)), doubt: first.doubt, ceilingNs };
    const isBatched = chosen.some(({ group }) => group.shape.remedy === 'batch');
    const condition = isBatched ? ', if no step needs the result of the one before' : '';
    const { remedy, pieces, bytes, way } = first.group.shape;
    const makes = chosen.some(({ group }) => group.shape.by === 'create');
    return estimate(session, claim, (_, amount) => ({
      verdict: `Every frame makes ${chosen.map(({ group }) => `${transfersText(group)}: ${remedyText(group)}`).join('; and ')}${condition}, to save ${amount}.`,
      fault: `Every frame makes ${listed(chosen.map(({ group }) => transfersText(group)))}`,
      traced: { variant: remedy, count: pieces, bytes, sentBytes: way === 'write' ? bytes : 0 },
      evidence: chosen.flatMap(({ group, benchmark }) => {
        const { api, count, left, movingNs, call, shape } = group;
        const [present = 0, merged = 0] = pointValues(
          variantCost(benchmark, 'present'),
          variantCost(benchmark, 'merged'),
        );
        return [
          {
            text: `${counted(count, 'call')} of ${api} hold the frame up for ${formatNs(movingNs)}, ${left ? `where ${left} would do` : 'and none is needed'}.`,
            call,
          },
          `On this device, ${proxyCount(group)} like them took ${formatNs(present)} with their launches, and ${formatNs(merged)} after the change.`,
          shape.remedy === 'ask-less' &&
            advice(
              `The loop may then run up to ${ASK_EVERY - 1} passes too many. If the next kernel needs the value, let it read the buffer itself.`,
            ),
        ];
      }),
      parts: ['launch', ...partsOf({ makes, hostNs: sumOf(chosen, ({ group }) => group.hostNs) }, session)],
      ...codeOf(first.group, loopKernels(session.trace)),
    }));
  },
};
