// What went wrong in a sweep: listed in full for documents, and as alarms in the window.
import { withControlNames } from '~/core/diagnostics/controls';
import { gathered } from '~/core/groups';
import { list, type Block, type NoticeBlock } from '~/core/report/blocks';
import type { Configuration, Workbench } from '~/core/session/workbench';
import { counted } from '~/core/text';
import { outvotedNote, unwrittenNotes } from '../analysis/answer';
import { whatToGive } from '../analysis/guesses';

const REASONS_SHOWN = 6;

function faultsOf({ configurations, outvoted }: Workbench): { title: string; verb: string; found: Configuration[] }[] {
  const of = (wanted: Configuration['fate']): Configuration[] => configurations.filter(({ fate }) => fate === wanted);
  const title = outvoted ? 'Other output than the first' : 'Wrong output';
  return [
    { title, verb: `gave ${title.toLowerCase()}`, found: of('wrong-output') },
    { title: 'Failed', verb: 'failed', found: of('failed') },
  ];
}

export function faultLists(workbench: Workbench): Block[] {
  return faultsOf(workbench).flatMap(({ title, found }) => {
    const byReason = gathered(found, ({ reason }) => reason);
    const lines = [...byReason].slice(0, REASONS_SHOWN).map(([reason, alike]) => {
      const variants = alike.map(({ variant }) => variant);
      const others = variants.length > 3 ? ` and ${variants.length - 3} more` : '';
      return `${variants.slice(0, 3).join(', ')}${others}: ${reason}`;
    });
    const more = byReason.size > REASONS_SHOWN ? ['and more, which the JSON report lists'] : [];
    return list([...lines, ...more], { caption: `${title} (${counted(found.length, 'configuration')}):` });
  });
}

function notice(tone: NoticeBlock['tone'], heading: string, text: string | null): NoticeBlock[] {
  return text ? [{ kind: 'notice', tone, heading, text }] : [];
}

/** A fast kernel is no use if it is wrong, so these come before any figure. */
export function alarmBlocks(workbench: Workbench): NoticeBlock[] {
  const unwritten = unwrittenNotes(workbench);
  // Without a verdict, all else that is amiss follows from the same cause.
  if (workbench.noVerdict) {
    const toGive = whatToGive(workbench, true);
    return notice(
      'warning',
      'It needs its real arguments',
      toGive && [toGive, ...unwritten, ...workbench.notes.map(withControlNames)].join(' '),
    );
  }
  return [
    ...notice('problem', 'Output left unwritten', unwritten.join(' ')),
    ...notice('problem', 'The first configuration is the odd one out', outvotedNote(workbench, true)),
  ];
}

/** These configurations are out of the running, so they follow the winner. */
export function faultNotices(workbench: Workbench): NoticeBlock[] {
  return (workbench.noVerdict ? [] : faultsOf(workbench)).flatMap(({ verb, found: [first, ...others] }) => {
    const rest = others.length > 0 ? ' The table below has the others.' : '';
    const heading = `${counted(others.length + 1, 'configuration')} ${verb}`;
    return first ? notice('problem', heading, withControlNames(`${first.variant}: ${first.reason}${rest}`)) : [];
  });
}
