// A kernel's memory and work-group limits, from what its driver said. Drivers mean different things by the same query.
import type { Device } from '~/core/device';
import { detailFacts, type ObjectFacts } from '~/core/session/trace/facts';
import type { TraceSummary } from '~/core/session/trace/summary';
import type { Calls } from '../calls';
import { ArgumentFollower } from '../kernel-arguments';

type Resources = NonNullable<ObjectFacts['resources']>;
type Figures = Pick<
  TraceSummary['kernels'][number],
  'privateBytes' | 'localBytes' | 'spills' | 'preferredMultiple' | 'mostGroupItems' | 'requiredLocal'
>;

/** An argument of a pointer's size that has no value is more likely a null buffer than local memory. */
const POINTER_BYTES = 8;
const NO_VALUE = JSON.stringify({ noValue: true });

/** Gives the bytes of each launch's local arguments. */
function localArguments(calls: Calls, launches: readonly number[]): Map<number, number> {
  const { tables } = calls;
  if (launches.length === 0 || !tables.texts.includes(NO_VALUE)) return new Map();
  const follower = new ArgumentFollower(calls);
  const bytesOf = (detail: number): number => {
    const bytes = tables.details.bytes[detail] ?? 0;
    return bytes > POINTER_BYTES && detailFacts(tables, detail).noValue ? bytes : 0;
  };
  const inOrder = [...new Set(launches)].sort((a, b) => a - b);
  return new Map(inOrder.map((call) => [call, follower.at(call).reduce((sum, each) => sum + bytesOf(each.detail), 0)]));
}

/** PoCL's CPU devices give 1024 or 0 for every kernel. */
function privateBytesOf({ privateBytes }: Resources, device: Device | undefined): number | null {
  return device?.type === 'cpu' && device.platform === 'Portable Computing Language' ? null : (privateBytes ?? null);
}

/**
 * Intel's GPU driver has a query for spills. Mesa's Mali driver gives a work-item's stack as its private memory, which
 * holds only what did not stay in registers. What NVIDIA's and Arm's own drivers count is not known.
 */
function spillsOf({ privateBytes, spillBytes }: Resources, device: Device | undefined): boolean | null {
  const isPanfrost = device?.platform === 'rusticl' && device.name.includes('Mali');
  const bytes = isPanfrost ? privateBytes : spillBytes;
  return bytes === undefined ? null : bytes > 0;
}

/** Gives the figures of some launches, each with the answers that any launch of its kernel got. */
export function resourceFigures(calls: Calls, launches: readonly { call: number; resources?: Resources }[]): Figures[] {
  const asked = launches.flatMap(({ call, resources }) => (resources ? [call, resources.call] : []));
  const local = localArguments(calls, asked);
  const deviceOf = (call: number): Device | undefined =>
    calls.header.devices[calls.objectFacts(calls.queue(call)).device ?? 0];
  return launches.map(({ call, resources: given }) => {
    const device = deviceOf(call);
    const resources = given && deviceOf(given.call) === device ? given : { call };
    const { localBytes }: Resources = resources;
    // The answer should count the arguments of the launch that it followed, but some drivers leave them out.
    const askedBytes = local.get(resources.call) ?? 0;
    const ownBytes = localBytes === undefined ? null : localBytes - (localBytes >= askedBytes ? askedBytes : 0);
    const { preferredMultiple, mostGroupItems, requiredLocal }: Resources = resources;
    return {
      privateBytes: privateBytesOf(resources, device),
      localBytes: ownBytes === null ? null : ownBytes + (local.get(call) ?? 0),
      spills: spillsOf(resources, device),
      preferredMultiple: preferredMultiple || null,
      mostGroupItems: mostGroupItems || null,
      requiredLocal: requiredLocal ?? null,
    };
  });
}
