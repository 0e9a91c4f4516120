// A sweep of the user's kernel.
import type { FeatureReport } from '~/core/report/feature';
import { answer, prose, type Block } from '~/core/report/blocks';
import { table } from '~/core/report/table';
import type { SweepSession } from '~/core/session/schema';
import { howToFindOut, outvotedNote, unwrittenNotes, workbenchAnswer } from '../analysis/answer';
import { guessesNote, whatToGive } from '../analysis/guesses';
import { detailBlocks, gridBlocks } from './details';
import { unlikeTraceText } from './whole-frame';
import { faultLists } from './faults';
import { heatTable } from './heat';
import { rankingBlocks } from './ranking';
import { summary } from './summary';
import { togetherBlocks } from './whole-frame';

/** The window shows these parts around its editor, and documents show them in this order. */
function workbenchBlocks(session: SweepSession): Block[] {
  const { workbench } = session;
  if (!workbench) return [];
  const { args, global, globalGuessed, notes } = workbench;
  const caption = `Global size ${global.join('x')}${globalGuessed ? ', guessed' : ''}`;
  const hasGuesses = args.some(({ guessed }) => guessed);
  const head = ['argument', 'type', 'value', ...(hasGuesses ? ['source'] : [])];
  const rows = args.map(({ name, type, value, guessed }) =>
    [name, type, value, guessed ? 'guessed' : 'given'].slice(0, head.length),
  );
  const nextSteps = [
    unlikeTraceText(session),
    whatToGive(workbench),
    howToFindOut(session),
    outvotedNote(workbench),
    guessesNote(workbench),
  ];
  return [
    ...answer(workbenchAnswer(session)),
    ...[...nextSteps, ...unwrittenNotes(workbench), ...notes].flatMap((text) => prose(text)),
    ...gridBlocks(session, workbench),
    ...detailBlocks(workbench),
    ...(args.length > 0 ? [table(head, rows, { caption, textColumns: head.length })] : prose(caption)),
    ...rankingBlocks(session, workbench, { output: 'html' }),
    ...heatTable(workbench),
    ...faultLists(workbench),
  ];
}

export const report: FeatureReport = {
  place: 'lead',
  summary,
  section(session) {
    if (session.kind !== 'sweep') return null;
    const others = session.otherWorkbenches ?? [];
    const blocks = [session, ...others.map((workbench) => ({ ...session, workbench }))].flatMap(workbenchBlocks);
    return {
      title: others.length > 0 ? 'Your kernels' : 'Your kernel',
      blocks: [...togetherBlocks(session), ...blocks],
    };
  },
};
