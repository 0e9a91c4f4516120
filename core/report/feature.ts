// What a feature's `report` part exports as `report`. features/reports.ts gathers them.
import type { MeasuredSession, Result, Session } from '../session/schema';
import type { Block, Fact, Section } from './blocks';
import type { Reader } from './reader';

/** The overview shows this one figure for a view. */
export interface Headline {
  result: Result;
  /** This says what the figure is the cost of. */
  caption: string;
  colour: string;
  answer: string | null;
}

export interface ExperimentReport {
  /** This is the experiment's name, as its results give it. */
  name: string;
  title: string;
  /** The session has results of the experiment, and only one side of a governor comparison. The answer comes first. */
  blocks(session: MeasuredSession, reader: Reader): Block[];
  headline?(session: MeasuredSession): Headline | undefined;
  /** Another feature's view shows it as a page, so it has no entry in the side list. */
  embedded?: boolean;
}

export interface FeatureSection extends Section {
  /** A section that restates some of the session's warnings gives the rest here, for the report's header. */
  warningsLeft?: Session['warnings'];
}

/** The terminal's summary asks for less and less, until it fits its screen. */
export interface SummaryRoom {
  findings: number;
  /** This is the most rows of a table. */
  rows: number;
  /** How much of the first finding is shown. The others have only their verdicts and their places. */
  first: 'whole' | 'evidence' | 'verdict';
  /** The session is saved in this file, if it is saved. */
  file?: string;
  /** The session is a replay or a sweep of the trace in this file. */
  trace?: string;
}

/** What a feature adds to the summary, in the order in which that is printed. */
export interface SummaryParts {
  answers?: Block[];
  findings?: Block[];
  details?: Block[];
  caveats?: string[];
  /** Each is a command, and what it is for. */
  next?: Fact[];
}

export interface FeatureReport {
  /** A report has the findings first, then the lead, the body and the conditions. The default is the body. */
  place?: 'findings' | 'lead' | 'body' | 'conditions';
  /** Gives null for a session that the feature has nothing to say about. */
  section(session: Session, reader: Reader): FeatureSection | null;
  /** Without this, the summary has the answer that opens the feature's section. */
  summary?(session: Session, room: SummaryRoom): SummaryParts;
  /** Gives lines for a document's header. `warnings` are those that no section restates. */
  facts?(session: Session, warnings: Session['warnings']): Fact[];
  experiment?: ExperimentReport;
}
