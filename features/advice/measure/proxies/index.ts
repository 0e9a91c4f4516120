import type { Benchmark } from '~/core/session/advice';
import type { Variant } from '~/engine/experiment/experiment';
import type { BurstRequest } from '~/engine/worker/messages';
import type { ProxyProgram } from '../proxy';
import { launchGroups } from './launches/launch-groups';
import { lifetimes } from './launches/lifetimes';
import { planes } from './launches/planes';
import { stream } from './launches/stream';
import { cycleProxy } from './transfers/cycle';
import { importProxy } from './transfers/import';
import { importsProxy } from './transfers/imports';
import { piecesProxy } from './transfers/pieces';
import { pipelineProxy } from './transfers/pipeline';
import { uploadsProxy } from './transfers/uploads';

export type ProxyBurst = BurstRequest & Pick<Benchmark, 'proxy' | 'params'>;

const PROXIES: ProxyProgram<unknown>[] = [
  cycleProxy,
  importProxy,
  importsProxy,
  piecesProxy,
  pipelineProxy,
  uploadsProxy,
  lifetimes,
  launchGroups,
  planes,
  stream,
];

/** Gives one side of a benchmark, in the shape that the worker runs. */
export function proxyVariant({ proxy: name, params, variant }: ProxyBurst): Variant {
  const proxy = PROXIES.find((each) => each.name === name);
  if (!proxy) throw new Error(`This engine has no proxy "${name}".`);
  return { name, summary: '', arrays: 1, open: (bench) => proxy.open(bench, proxy.params.parse(params), variant) };
}
