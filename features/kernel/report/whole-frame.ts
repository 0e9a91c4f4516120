// What a sweep of a captured kernel found in the whole frame.
import { list, prose, type Block } from '~/core/report/blocks';
import type { SweepSession } from '~/core/session/schema';
import type { CapturedSweep } from '~/core/session/tuning';
import type { Workbench } from '~/core/session/workbench';
import { listed } from '~/core/text';
import { savingClause } from '~/features/tune/analysis/wording';
import { frameSaving } from '~/features/tune/analysis/frame-saving';

type Build = CapturedSweep['builds'][number];

function outputText({ output, detail }: Build): string {
  if (output === 'identical') return 'Its output is the same, to the bit.';
  if (output === 'varies') return 'Its output is the same, as far as the frame’s own output repeats.';
  if (output === 'rounding') return `Its output differs only as rounding explains: ${detail}.`;
  return `It changes the output, so it is not recommended. ${detail?.replace(/^[a-z\d]/, (first) => `There, ${first}`).replace(/\.?$/, '.')}`;
}

function buildText(build: Build): string {
  const name = build.name === 'edited' ? 'The edited source' : build.name;
  if (!build.rounds) return `${name} was not timed. ${build.detail}`;
  return `${name} ${savingClause(build.rounds)}. ${outputText(build)}`;
}

export function otherBuildBlocks({ captured }: Workbench): Block[] {
  return list(captured?.builds.map(buildText) ?? [], { caption: 'In the whole frame, at the captured sizes:' });
}

export function togetherBlocks({ workbench, otherWorkbenches = [], together }: SweepSession): Block[] {
  if (!together) return [];
  const labels = [workbench, ...otherWorkbenches].flatMap((each) =>
    each?.captured && together.calls.includes(each.captured.call) ? each.captured.label : [],
  );
  const { verdict } = frameSaving(together.rounds);
  return prose(
    `Changing ${listed(labels)} together ${savingClause(together.rounds)}${verdict === 'helps' ? ', and the output holds' : ''}.`,
  );
}
