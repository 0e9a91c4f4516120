import type { Board } from '~/core/board';
import { prose, type Block } from '~/core/report/blocks';
import type { FeatureReport } from '~/core/report/feature';
import type { Session } from '~/core/session/schema';
import { emptyTables, type Tables } from '~/core/session/tables';
import { capsText, describeHeldDown } from '../analysis/clock-limits';
import { mainSeries, mattersToOpenCl } from '../analysis/select';
import { stepsSinceBoot } from '../analysis/steps';
import { experimentSpans } from '../analysis/stretches';
import { quantityCharts, stepBlocks } from './charts';
import { runClocksChart, stretchesOf } from './run-clocks';
import {
  domainBlocks,
  gaps,
  otherTrackBlocks,
  powerBlocks,
  temperatureBlocks,
  tuningBlocks,
  unreadableBlocks,
  type ShownBoard,
} from './tables';

/** All that is known of the board now, as the `board` command prints it. */
export function presentBlocks(board: Board): Block[] {
  const { model, throttled, thermal, reasons, tuning } = board;
  const shown = { board, live: true };
  const domains = board.domains.filter(mattersToOpenCl);
  const held = describeHeldDown(board);
  const calm = throttled === false ? 'The board is not throttling.' : thermal.length > 0 && reasons.throttled;
  return [
    ...prose(model),
    ...domainBlocks(shown),
    ...stepBlocks('time since boot', stepsSinceBoot(domains), gaps(domains, ['timeAtSteps'])),
    ...temperatureBlocks(shown),
    ...(held ? prose(held.message, reasons.throttled, held.fix) : prose(calm)),
    ...powerBlocks(shown),
    ...otherTrackBlocks(shown),
    ...tuningBlocks(tuning),
  ];
}

/** Throttling and caps, with what to do about them. The live page's answer has told of any throttling already. */
function heldDownBlocks({ board, live }: ShownBoard): Block[] {
  const held = describeHeldDown(board);
  if (!held) return [];
  const text = `${(live ? capsText(board.domains) : held.message) ?? ''} ${held.fix}`.trim();
  return [{ kind: 'notice', tone: 'warning', heading: live ? undefined : 'At the start', text }];
}

/** The window's page of a board. The view fills the slots with the tuning switches and the charts. */
export function pageBlocks(shown: Required<ShownBoard>): Block[] {
  const { board, live } = shown;
  const charts: Block = { kind: 'slot', name: 'charts' };
  const middle: Block[] = live
    ? [...domainBlocks(shown), { kind: 'slot', name: 'tuning' }, charts]
    : [charts, ...domainBlocks(shown), ...tuningBlocks(board.tuning, true)];
  return [
    ...heldDownBlocks(shown),
    ...middle,
    ...temperatureBlocks(shown),
    ...powerBlocks(shown),
    ...otherTrackBlocks(shown),
    ...unreadableBlocks(board),
  ];
}

/** The conditions of a run: clocks, governors, temperatures and settings, or a plain word on why there are none. */
function sessionBlocks(session: Session, tables: Tables = emptyTables()): Block[] {
  const { board } = session;
  const series = mainSeries(board, tables.clocks);
  const clocks = series.filter(({ track }) => track.quantity === 'hz');
  const stretches = stretchesOf(experimentSpans(tables.bursts));
  const drawn = session.kind === 'run' && stretches.length > 0 && runClocksChart(session, clocks, stretches);
  const shown = { board, live: false };
  const chartsOf = (wanted: (quantity: string) => boolean): Block[] =>
    quantityCharts(series.filter(({ track }) => wanted(track.quantity)));
  return [
    ...(drawn ? [{ kind: 'chart' as const, title: drawn.label, charts: [drawn] }] : quantityCharts(clocks)),
    ...domainBlocks(shown),
    ...chartsOf((quantity) => quantity === 'celsius'),
    ...temperatureBlocks(shown),
    ...prose(describeHeldDown(board)?.message),
    ...chartsOf((quantity) => !['hz', 'celsius', 'throttled'].includes(quantity)),
    ...otherTrackBlocks(shown),
    ...tuningBlocks(board.tuning),
  ];
}

export const report: FeatureReport = {
  place: 'conditions',
  section: (session, { recording }) => ({
    title: `Board, as the ${session.trace ? 'program started' : 'run began'}`,
    blocks: sessionBlocks(session, recording?.tables),
  }),
};
