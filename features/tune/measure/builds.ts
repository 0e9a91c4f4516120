// Reads the sources of the kernels to tune, with each set of -D values.
import type { KnownDevice } from '~/core/protocol/known-device';
import type { Engine } from '~/engine/host/client';
import { branchProbe } from '~/features/kernel/analysis/branches';
import { definesIn } from '~/features/kernel/analysis/build-options';
import type { Defines } from '~/features/kernel/analysis/check';
import { flatten, preprocess } from '~/features/kernel/analysis/preprocess';
import { codeOf, type Code, type Source } from '../analysis/code';

export interface Build {
  name: string;
  /** The source is null for a kernel that was captured only as a binary or as IL. */
  source: Source | null;
  defines: Defines;
  /** It is the program's own build, which is played as it was captured. */
  isCaptured: boolean;
  /** The code is null until it has been read, and if it cannot be. */
  code: Code | null;
}

/** Gives each build its code. Only a source with #if lines needs the device's compiler. */
export async function readBuilds(
  engine: Engine,
  known: Pick<KnownDevice, 'device' | 'access'>,
  builds: readonly Build[],
): Promise<void> {
  const sourced = builds.flatMap((build) => {
    if (!build.source) return [];
    const lines = flatten(build.source.text, () => null);
    return [{ build, lines, options: build.source.options, hasBranches: branchProbe(lines) !== null }];
  });
  const asked = sourced.filter(({ hasBranches }) => hasBranches);
  const questions = asked.map(({ lines, options }) => ({ lines, options }));
  const { device, access } = known;
  const answers = questions.length > 0 ? await engine.call('takenBranches', { device, access, questions }) : [];
  for (const each of sourced) {
    const taken = each.hasBranches ? answers[asked.indexOf(each)] : [];
    const tokens = taken && preprocess(each.lines, definesIn(each.options), new Set(taken));
    each.build.code = tokens ? codeOf(tokens, each.build.name) : null;
  }
}
