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
}

export const FULL_OPTION = ['--full', 'print the whole report, and not only its summary'] as const;

/** What a measuring command prints when it has ended. */
export function closingReport(session: Session, { output, json, full }: ReportOptions): string {
  return json ? jsonText(jsonReport(session)) : (full ? textReport : textSummary)(session, output);
}

export const TEXT_FORMAT: ExportFormat = {
  name: 'text',
  label: 'Text',
  extension: 'txt',
  summary: 'For a terminal',
  identifies: true,
  load: async () => (recording) => [`${textReport(recording.session)}\n`],
};
