// Finds what may limit the configuration to use.
import type { CompilerFigures, Workbench } from '~/core/session/workbench';
import { isMesaMali, parseShaderDb, SHADER_DB_ENVIRONMENT, sourceOfOnly } from '../analysis/mali-compiler';
import { bandwidthOf } from '../analysis/why-slow';
import type { Entry } from './harness-client';
import type { PrepareContext, Prepared } from './prepare';
import type { KernelPlan } from './user-kernel';

/** Has a throwaway worker build the kernel on Mesa's Mali driver. It gives undefined on any other, or if that fails. */
export async function askMaliCompiler(
  { device, throwaway, signal }: Pick<PrepareContext, 'device' | 'throwaway' | 'signal'>,
  { name, tokens, recipe }: Pick<KernelPlan, 'name' | 'tokens' | 'recipe'>,
): Promise<CompilerFigures | undefined> {
  if (!isMesaMali(device) || !throwaway || signal.aborted) return undefined;
  const pool = throwaway(SHADER_DB_ENVIRONMENT);
  try {
    const worker = await pool.ready();
    const isBuilt = await worker.call('compileOnly', { text: sourceOfOnly(name, tokens), options: recipe.options }, 3);
    return (isBuilt && parseShaderDb(await worker.close())) || undefined;
  } catch {
    return undefined;
  } finally {
    await pool.retire();
  }
}

/** All of an input counts. Of an output, the bytes that were written count, and twice if they are read too. */
function bytesMoved({ plans, first }: Prepared): number {
  return (plans[0]?.args ?? []).reduce((sum, argument, index) => {
    if (argument.kind !== 'memory') return sum;
    const output = first?.outputs.find((each) => each.index === index);
    const readBytes = !output || output.carried ? argument.bytes : 0;
    return sum + readBytes + (output ? argument.bytes - output.unwrittenBytes : 0);
  }, 0);
}

export async function measureBandwidth(prepared: Prepared, { medianNs }: Entry): Promise<Workbench['bandwidth']> {
  const { harness } = prepared;
  const request = { bytes: bytesMoved(prepared), deviceTimed: harness.reference?.deviceTimed ?? false };
  if (medianNs === null || request.bytes === 0) return undefined;
  const copy = await harness.ask((worker) => worker.call('timeCopy', request, 3 * harness.timeoutFactor));
  return copy ? bandwidthOf(request.bytes, medianNs, copy) : undefined;
}
