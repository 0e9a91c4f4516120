import type { ReactNode } from 'react';
import type { MeasuredSession } from '~/core/session/schema';
import { SessionWarnings } from '~/features/board/view/session-warnings';
import { experimentView } from '~/features/run/view/experiment-page';
import { report } from './report';

/** Either of these warnings about the user's kernel may mean that the figures are not those of a whole frame. */
const KERNEL_WARNINGS = ['partial-frame', 'unwritten-output'];

function slots(session: MeasuredSession): Record<string, ReactNode> {
  return { warnings: <SessionWarnings session={session} shows={(code) => KERNEL_WARNINGS.includes(code)} /> };
}

export const views = [experimentView(report.experiment, slots)];
