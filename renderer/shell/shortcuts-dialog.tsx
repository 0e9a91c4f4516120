import type { ReactNode } from 'react';
import { COMMANDS, isCommand, MENUS, type Command, type Slot } from '~/core/menus';
import { closeDialog, Dialog } from './dialog';

/** Alternatives are parted by a comma and a space. */
type Shortcut = [does: string, keys: string | undefined];

/** These keys are in no menu. */
const IN_THE_PAGE: Record<string, Shortcut[]> = {
  Anywhere: [
    ['Next or previous control', 'Tab, Shift+Tab'],
    ['Within a list or a chart', 'Arrows'],
    ['Close a dialog', 'Esc'],
    ['Close the tab that has the focus', 'Delete'],
  ],
  Timeline: [
    ['Zoom', 'W, S'],
    ['Pan', 'A, D'],
    ['Start, end, all', 'Home, End, 0'],
    ['Typical frames', 'T'],
    ['Next or previous late frame', 'N, P'],
    ['Add up the range on show', 'M'],
    ['Select in another lane', '↑, ↓'],
    ['Select along the lane', ',, .'],
    ['Zoom to the selection', 'F'],
    ['Drop the selection', 'Esc'],
    ['Scroll the tracks', 'PgUp, PgDn'],
    ['Search', 'Ctrl+F'],
    ['Next or previous match', 'Enter, Shift+Enter'],
  ],
  Source: [
    ['Next or previous costly line', 'N, P'],
    ['Pick a line', '↑, ↓'],
    ['Find', 'Ctrl+F'],
  ],
  Workbench: [
    ['Sweep', 'Ctrl+Enter'],
    ['Find and replace', 'Ctrl+F'],
    ['Indent', 'Ctrl+], Ctrl+['],
    ['Comment out', 'Ctrl+/'],
  ],
};

function plain(label: string): string {
  return label.replace(/[&…]/g, '');
}

function shortcutsOf(entry: Command | Slot): Shortcut[] {
  if (isCommand(entry)) return [[plain(COMMANDS[entry].label), COMMANDS[entry].keys]];
  return entry === 'views' ? [['A view of the side list', 'Ctrl+1…9']] : [];
}

function Group({ title, shortcuts }: { title: string; shortcuts: Shortcut[] }): ReactNode {
  const bound = shortcuts.filter(([, keys]) => keys);
  if (bound.length === 0) return null;
  return (
    <section>
      <h3>{title}</h3>
      <dl>
        {bound.map(([does, keys]) => (
          <div key={does}>
            <dt>{does}</dt>
            <dd>
              {keys?.split(', ').map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function ShortcutsDialog(): ReactNode {
  return (
    <Dialog name="shortcuts" title="Keyboard shortcuts" className="shortcuts">
      <div className="dialog-body" role="group" aria-label="Shortcuts" tabIndex={0}>
        <div className="columns">
          {MENUS.map(({ label, groups }) => (
            <Group key={label} title={plain(label)} shortcuts={groups.flat().flatMap(shortcutsOf)} />
          ))}
          {Object.entries(IN_THE_PAGE).map(([title, shortcuts]) => (
            <Group key={title} title={title} shortcuts={shortcuts} />
          ))}
        </div>
      </div>
      <footer>
        <span className="spacer" />
        {/* React's autoFocus sets no attribute, and that is what a dialog goes by. */}
        <button ref={(button) => void button?.setAttribute('autofocus', '')} onClick={() => closeDialog('shortcuts')}>
          Close
        </button>
      </footer>
    </Dialog>
  );
}
