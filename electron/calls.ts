import type { WebContents } from 'electron';
import * as z from 'zod';
import type { CallTable } from '~/core/ipc';
import { dispatcher, merged, type AnyHandlers, type RpcOutcome } from '~/core/rpc';
import { calls, text } from '~/core/window-calls';
import { FEATURE_CALLS } from '~/features/calls';

const TABLES: CallTable[] = [calls, ...FEATURE_CALLS];

const dropped = z.object({ paths: z.array(text), toCompare: z.boolean() });

/** An error reaches the page with nothing but its message, so that must be the window's. */
function forPage(outcome: RpcOutcome): RpcOutcome {
  if (!('failure' in outcome) || outcome.failure.cause?.code !== 'in-window') return outcome;
  return { failure: { kind: outcome.failure.kind, message: outcome.failure.cause.text } };
}

/** Answers one page's calls, each only after its name and its arguments have been checked. */
export function answerCalls(
  { ipc }: WebContents,
  handlers: AnyHandlers[],
  onDrop: (paths: string[], toCompare: boolean) => void,
): void {
  const [answer, callOf] = [dispatcher(handlers, TABLES), merged(TABLES)];
  ipc.handle('call', (_event, name: string, args: unknown) => answer(name, args).then(forPage));
  // The page stands still until it has a reply, so it gets one whatever happens.
  ipc.on('callSync', async (event, name: string, args: unknown) => {
    const outcome = callOf.get(name)?.synchronous && (await answer(name, args));
    event.returnValue = outcome && 'value' in outcome ? outcome.value : null;
  });
  ipc.on('drop', (_event, args: unknown) => {
    const { data } = dropped.safeParse(args);
    if (data) onDrop(data.paths, data.toCompare);
  });
}
