// What to do about a sweep's result, and where in the user's program.
import type { ReactNode } from 'react';
import type { KernelOptions } from '~/core/session/kernel-options';
import type { SweepSession } from '~/core/session/schema';
import type { Site } from '~/core/session/trace/sites';
import type { Workbench } from '~/core/session/workbench';
import { printable } from '~/core/text';
import { isUsersCall } from '~/features/advice/analysis/libraries/apply';
import { TraceSiteLink } from '~/features/replay/view/trace-site-link';
import { isOwn, lineText } from '~/features/trace/analysis/sites/wording';
import { TraceAgainButton } from '~/features/trace/view/launch/trace-again-button';
import { frameSaving } from '~/features/tune/analysis/frame-saving';
import { savingClause } from '~/features/tune/analysis/wording';
import { CopyButton } from '~/renderer/parts/blocks';
import { Tip } from '~/renderer/parts/tip';
import { useCanRun } from '~/renderer/settings/store';
import { decisionOf } from '../report/decision';
import { advisedCall } from '../report/details';
import { editOf } from '../report/whole-frame';
import { measureLonger } from './actions';
import { useIsTraceOpen } from './origin';

function WhereToChange({ site }: { site: Site | null | undefined }): ReactNode {
  const link = site && isOwn(site) && <TraceSiteLink site={site}>{lineText(site)}</TraceSiteLink>;
  if (isUsersCall(site ?? null)) return link ? <>At {link}, launch it like this:</> : 'Launch it like this:';
  return (
    <>
      {printable(site?.library ?? '')} launches it{link && <> for {link}</>}, so this is a change to its source:
    </>
  );
}

function LongerButton({ swept, workbench }: { swept: KernelOptions; workbench: Workbench }): ReactNode {
  const hasData = useIsTraceOpen(swept) || !swept.traced?.captured;
  return (
    <button
      disabled={!useCanRun() || !hasData}
      title="Sweeps only the finalists, for as many more rounds as it takes to tell"
      onClick={() => measureLonger(swept, workbench)}
    >
      Measure longer
    </button>
  );
}

interface Props {
  session: SweepSession;
  workbench: Workbench;
  /** This is null for the further kernels of a sweep, whose options the session lacks. */
  swept: KernelOptions | null;
}

export function Advice({ session, workbench, swept }: Props): ReactNode {
  const isOpen = useIsTraceOpen(swept ?? { source: '' });
  const decision = decisionOf(session, workbench);
  if (!decision) return null;
  const { verdict, present, advised } = decision;
  const call = advisedCall(workbench, advised, swept?.traced?.site);
  const size = present.local ? present.variant : 'the driver’s choice';
  // A traced launch that stays as it is needs no code.
  const isAsTraced = verdict !== 'helps' && (workbench.captured ?? swept?.traced);
  const rounds = workbench.captured?.best?.rounds;
  const edited = editOf(workbench);
  const isUnsure = [verdict, edited?.rounds && frameSaving(edited.rounds).verdict].includes('cannot tell');
  const text = {
    helps: (
      <>
        {edited && 'This is with your edit. '}
        <WhereToChange site={swept?.traced?.site} />
      </>
    ),
    'does not help': `No gain: keep ${size}.`,
    'cannot tell': `Cannot tell: keep ${size} for now.`,
  }[verdict];
  return (
    <>
      <div className="sweep-advice">
        {text} <Tip about="The whole frame">{rounds && `In the whole frame the change ${savingClause(rounds)}.`}</Tip>
      </div>
      {!isAsTraced && (
        <pre className="listing" tabIndex={0} aria-label="Enqueue call">
          {call}
        </pre>
      )}
      <div className="row">
        {isUnsure && swept && <LongerButton swept={swept} workbench={workbench} />}
        {!isAsTraced && <CopyButton text={`${call}\n`} />}
        {isOpen && <TraceAgainButton />}
      </div>
    </>
  );
}
