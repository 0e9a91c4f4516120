import type { WebContents } from 'electron';
import { z } from 'zod';
import { CALL_NAMES, type Call, type Calls } from '../core/ipc';
import { kernelOptionsSchema } from '../core/kernel/options';
import { resultSchema } from '../core/session/schema';

const text = z.string().max(4096);
const resolution = z.number().int().min(1).max(2000);
const key = resultSchema
  .pick({ experiment: true, variant: true, metric: true, bytes: true, conditions: true })
  .partial({ conditions: true });

const ARGUMENTS: { [Name in Call]: z.ZodType<Calls[Name]['args']> } = {
  ready: z.object({ views: z.array(z.object({ id: text, title: text })).max(32) }),
  painted: z.object({ ticket: z.number().int() }),
  rescan: z.null(),
  run: z
    .strictObject({
      experiments: z.array(text).max(64),
      variants: text,
      sizes: text,
      frame: text,
      budget: text,
      device: text,
      cpus: text,
      quick: z.boolean(),
      governor: text,
      sustain: text,
      kernel: kernelOptionsSchema,
    })
    .partial(),
  inspectKernel: z.object({ kernel: kernelOptionsSchema, device: text.nullable() }),
  stop: z.null(),
  open: z.null(),
  save: z.null(),
  dismiss: z.null(),
  copy: z.object({ text: z.string().max(100_000) }),
  performance: z.object({ on: z.boolean() }),
  hold: z
    .strictObject({
      performance: z.boolean(),
      governors: z.record(text, text),
      maliAlwaysOn: z.boolean(),
      shallowIdle: z.boolean(),
    })
    .partial(),
  histogram: z.object({ key, bins: resolution }),
  clocks: z.object({ of: z.enum(['live', 'session']), buckets: resolution }),
  steps: z.null(),
  episodes: z.object({ key, buckets: resolution }),
};

export type Handlers = {
  [Name in Call]: (args: Calls[Name]['args']) => Calls[Name]['reply'] | Promise<Calls[Name]['reply']>;
};

/** Answers one page's calls, each only after its arguments have been checked. */
export function answerCalls(contents: WebContents, handlers: Handlers): void {
  const answer = <Name extends Call>(name: Name): void =>
    contents.ipc.handle(name, (_event, args: unknown) => {
      const parsed = ARGUMENTS[name].safeParse(args);
      if (!parsed.success) throw new Error(`Bad arguments to "${name}": ${z.prettifyError(parsed.error)}`);
      return handlers[name](parsed.data);
    });
  CALL_NAMES.forEach(answer);
}
