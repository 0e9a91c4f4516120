import { listed, printable } from '~/core/text';
import type { PatternRule } from '../rule';
import { failedBuild, failedBuildEvidence, failedBuildSchema, type FailedBuild } from '../start/failed-builds';
import { wholeTrace } from '../walk';

/** Where no kernel ran at all, `no-kernel-ran` tells of the build. */
export const failedBuildRule: PatternRule<FailedBuild> = {
  name: 'failed-build',
  pattern: failedBuildSchema,
  find: (data, session) => (session.trace.kernels.length > 0 ? failedBuild(wholeTrace(data, session).calls) : null),
  judge(build) {
    const names = build.kernels.length > 0 ? ` with ${listed(build.kernels.map(printable))}` : '';
    const fault = `A program${names} did not build, so its work may have fallen back to the CPU`;
    return {
      verdict: `${fault}: fix it, unless it only tests for a feature.`,
      fault,
      evidence: failedBuildEvidence(build),
      kernel: build.kernels[0],
    };
  },
};
