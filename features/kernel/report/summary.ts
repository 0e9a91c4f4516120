// A sweep of a trace's kernels, on one screen.
import { answer, prose, type Block, type Fact } from '~/core/report/blocks';
import type { SummaryParts, SummaryRoom } from '~/core/report/feature';
import type { Session, SweepSession } from '~/core/session/schema';
import type { Workbench } from '~/core/session/workbench';
import { counted } from '~/core/text';
import { commandText } from '~/features/trace/analysis/wording';
import { howToFindOut, outvotedNote, unwrittenNotes, workbenchAnswer } from '../analysis/answer';
import { whatToGive } from '../analysis/guesses';
import { detailBlocks, gridBlocks } from './details';
import { faultLists } from './faults';
import { editedBlocks, editOf, mathsText, togetherBlocks, unlikeTraceText } from './whole-frame';

function nameOf({ label, kernel }: Workbench): string {
  return label ?? kernel;
}

/** Every kernel keeps what the user could act on. `isWhole` adds what did not help, and why. */
function kernelBlocks(session: SweepSession, workbench: Workbench, isWhole: boolean): Block[] {
  // A wrong edit leaves nothing to sweep, so it is the whole answer.
  if (editOf(workbench)?.output === 'different' && workbench.configurations.length <= 2) return editedBlocks(workbench);
  const helpful = (workbench.maths ?? []).filter(({ verdict }) => verdict === 'helps');
  const findOut = isWhole ? howToFindOut({ ...session, workbench }) : null;
  const cautions = [
    unlikeTraceText({ ...session, workbench }),
    findOut,
    whatToGive(workbench),
    outvotedNote(workbench),
    ...unwrittenNotes(workbench),
  ];
  return [
    ...answer(workbenchAnswer({ ...session, workbench })),
    ...cautions.flatMap((text) => prose(text)),
    ...gridBlocks(session, workbench),
    ...(isWhole
      ? [...detailBlocks(workbench), ...faultLists(workbench)]
      : [
          ...editedBlocks(workbench),
          ...helpful.flatMap((trial) => prose(`For ${nameOf(workbench)}, ${mathsText(workbench, trial)}`)),
        ]),
  ];
}

export function summary(session: Session, { first, trace }: SummaryRoom): SummaryParts {
  if (session.kind !== 'sweep' || !session.workbench) return {};
  const all = [session.workbench, ...(session.otherWorkbenches ?? [])];
  const isWhole = all.length === 1 && first !== 'verdict';
  const caveats = [...new Set(all.flatMap(({ notes }) => notes))].map((note) => {
    const owners = all.filter(({ notes }) => notes.includes(note));
    if (owners.length === all.length) return note;
    return `${owners.length > 2 ? counted(owners.length, 'kernel') : owners.map(nameOf).join(', ')}: ${note}`;
  });
  const one = ['clgauge', 'kernel', trace ?? 'TRACE.clgauge', '--name', nameOf(session.workbench)];
  const next: Fact = !session.workbench.captured
    ? ['clgauge trace --capture -o app.clgauge -- PROGRAM', 'to tune on the real data']
    : all.length > 1
      ? [commandText(one), 'more sizes, faster maths and what limits it']
      : [commandText([...one, '--source', 'edited.cl']), 'check and time an edit'];
  return {
    findings: [...togetherBlocks(session), ...all.flatMap((each) => kernelBlocks(session, each, isWhole))],
    caveats,
    next: editOf(session.workbench) ? [] : [next],
  };
}
