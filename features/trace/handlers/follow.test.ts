import { afterEach, expect, test, vi } from 'vitest';
import { Spool } from '~/features/recovery/measure/spool';
import { follow } from './follow';

afterEach(() => vi.restoreAllMocks());

/** Follows a trace of one chunk that the user has stopped, on a thread whose job of this name fails. */
function followed(failing) {
  const job = async (name) => {
    if (name === failing) throw new Error('Out of memory');
  };
  vi.spyOn(Spool.prototype, 'trace').mockImplementation(async (_engine, _plan, { newDecoder }) => {
    const decoder = newDecoder({});
    decoder.push(new Uint8Array(8));
    await decoder.analyse({ end: {} });
    return null;
  });
  const context = {
    feed: { state: { phase: 'stopping' } },
    analysis: { jobs: () => job, keep: () => () => {} },
    machine: { engine: () => null },
    recorder: { handOver: () => true },
    tabs: {},
    workspace: { findLost() {} },
  };
  return follow(context, {}, async () => ({ command: ['./app'] }), { earlier: null, settle: (plan) => plan });
}

test.each(['decode', 'analyse'])('if the job "%s" fails, the user is told and the records are kept', async (name) => {
  const release = vi.spyOn(Spool.prototype, 'release');
  await followed(null);
  expect(release).not.toHaveBeenCalled();
  await expect(followed(name)).rejects.toThrow(/^Out of memory\. Only a part/);
  expect(release).toHaveBeenCalledOnce();
});
