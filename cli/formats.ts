import type { ExportFormat } from '~/outputs/format';
import { jsonReport } from '~/outputs/json';
import type { Session } from '~/core/session/schema';
import { jsonText } from './output';
import { textReport } from '~/outputs/text/report';
import { textSummary } from '~/outputs/text/summary';

export interface ReportOptions {
  /** The session is saved in this file. */
  output?: string;
  json?: boolean;
  /** The whole report is printed, and not its summary. */
  full?: boolean;
  /** The session is a replay or a sweep of the trace in this file. */
  trace?: string;
}

export const FULL_OPTION = ['--full', 'print the whole report, and not only its summary'] as const;

/** What a measuring command prints when it has ended. */
export function closingReport(session: Session, { output, json, full, trace }: ReportOptions): string {
  if (json) return jsonText(jsonReport(session));
  return full ? textReport(session, output) : textSummary(session, output, trace);
}

export const TEXT_FORMAT: ExportFormat = {
  name: 'text',
  label: 'Text',
  extension: 'txt',
  summary: 'For a terminal',
  identifies: true,
  load: async () => (recording) => [`${textReport(recording.session)}\n`],
};
