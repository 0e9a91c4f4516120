// The host's side of a frame's transfers. Every write finds its bytes in place, so that no copy falls in a timed frame.
import type { CapturedFrame } from '~/core/session/captured';
import { spanBytes, type Memory, type Pitches, type Triple } from '~/core/session/captured/layout';
import type { StepOf } from '~/core/session/captured/steps';
import type { Word } from '~/engine/opencl/ffi';
import { offset } from '~/engine/opencl/memory';
import { addressOf, copyRegion, PACKED, type Arena } from './blocks';
import { hostPitches, inBytes } from './memory';

type Transfer = StepOf<'read' | 'write'>;

interface Use {
  step: Transfer;
  bytes: number;
  /** Transfers with one signature leave the same bytes in the same place. */
  signature: string;
}

export class HostArrays {
  private readonly addresses = new Map<Transfer, Word>();
  private readonly fills = new Map<string, () => void>();

  constructor({ steps, objects, hostArrays }: CapturedFrame, arena: Arena) {
    const arrays = hostArrays.map(({ bytes, alignment }) => arena.block(bytes, alignment));
    const layoutOf = (step: Transfer): { pitches: Pitches; region: Triple } => {
      const memory = objects[(step.kind === 'read' ? step.from : step.to).memory] as Memory;
      return { pitches: hostPitches(memory, step.host), region: inBytes(memory, step.region) };
    };
    const uses = steps
      .flatMap((step): Use[] => {
        if (step.kind !== 'read' && step.kind !== 'write') return [];
        const { pitches, region } = layoutOf(step);
        const signature = JSON.stringify([step.host, region, step.kind === 'read' ? step.got : step.given]);
        return [{ step, bytes: spanBytes(pitches, region[0], region), signature }];
      })
      .sort(({ step: { host: a } }, { step: { host: b } }) => a.array - b.array || a.offset - b.offset);

    const apart = new Map<string, Word>();
    for (const group of overlapping(uses)) {
      const isAlike = group.every(({ signature }) => signature === group[0]!.signature);
      for (const { step, bytes, signature } of group) {
        let address = offset(arrays[step.host.array]!, step.host.offset);
        if (step.kind === 'write' && !isAlike) {
          // The host changed the array between its uses. This write gets a copy that lies as it did within a page.
          const inPage = Number(BigInt(address) % 4096n);
          address = apart.get(signature) ?? offset(arena.block(inPage + bytes), inPage);
          apart.set(signature, address);
        }
        this.addresses.set(step, address);
        const { pitches, region } = layoutOf(step);
        if (step.kind === 'write')
          this.fills.set(signature, () => copyRegion(address, pitches, addressOf(step.given), PACKED, region));
      }
    }
  }

  of(step: Transfer): Word {
    return this.addresses.get(step)!;
  }

  fill(): void {
    for (const fill of this.fills.values()) fill();
  }
}

/** Groups sorted uses whose ranges overlap. */
function overlapping(uses: Use[]): Use[][] {
  const groups: Use[][] = [];
  let [array, end] = [-1, 0];
  for (const use of uses) {
    const { host } = use.step;
    if (host.array !== array || host.offset >= end) {
      groups.push([]);
      [array, end] = [host.array, 0];
    }
    groups.at(-1)!.push(use);
    end = Math.max(end, host.offset + use.bytes);
  }
  return groups;
}
