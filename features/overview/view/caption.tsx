import { useState, type ReactNode } from 'react';
import { COMMANDS } from '~/core/menus';
import { MAX_NOTES_CHARACTERS, MAX_TITLE_CHARACTERS, type Caption } from '~/core/session/caption';
import type { Session } from '~/core/session/schema';
import { subjectOf } from '~/core/session/subject';
import { CompareWithButton } from '~/features/compare/view/add-buttons';
import { bridge } from '~/renderer/bridge';
import { useIsMeasuring, useShared } from '~/renderer/shared-state';
import { closeDialog, Dialog, DialogForm, openDialog } from '~/renderer/shell/dialog';

/** The session's title and notes, at the head of its leading view. `children` end the row. */
export function SessionCaption({ session, children }: { session: Session; children?: ReactNode }): ReactNode {
  const { notes } = session;
  const measuring = useIsMeasuring();
  return (
    <div className="caption">
      <div className="row">
        <span className="caption-title" title={subjectOf(session)}>{subjectOf(session)}</span>
        <button
          className="small"
          title={COMMANDS.caption.keys}
          disabled={measuring}
          onClick={() => openDialog('caption')}
        >
          Title and notes…
        </button>
        <button
          className="small"
          title={COMMANDS.export.keys}
          disabled={measuring}
          onClick={() => openDialog('export')}
        >
          Export…
        </button>
        <CompareWithButton />
        {children}
      </div>
      {notes.trim() && (
        <p className="soft" role="note" aria-label="Notes" tabIndex={0}>
          {notes.trim()}
        </p>
      )}
    </div>
  );
}

export function CaptionDialog(): ReactNode {
  const session = useShared((state) => state.session);
  return (
    <Dialog name="caption" title="Title and notes" className="narrow" isOfTab>
      {session && <CaptionForm session={session} />}
    </Dialog>
  );
}

/** Each key goes to the session at once, so no way of closing the dialog loses any. */
function CaptionForm({ session }: { session: Session }): ReactNode {
  const [caption, setCaption] = useState<Caption>({ title: session.title, notes: session.notes });
  const measuring = useIsMeasuring();
  const edit = (changes: Partial<Caption>): void => {
    setCaption({ ...caption, ...changes });
    void bridge.call('caption', changes);
  };
  return (
    <DialogForm action="Done" dismiss={null} onSubmit={() => closeDialog('caption')}>
      <div className="field">
        <label htmlFor="caption-title">Title</label>
        <input
          id="caption-title"
          type="text"
          value={caption.title}
          placeholder="Such as: after the change to mapped buffers"
          maxLength={MAX_TITLE_CHARACTERS}
          readOnly={measuring}
          onChange={({ target }) => edit({ title: target.value.slice(0, MAX_TITLE_CHARACTERS) })}
        />
      </div>
      <div className="field">
        <label htmlFor="caption-notes">Notes</label>
        <textarea
          id="caption-notes"
          rows={8}
          value={caption.notes}
          placeholder="The build, the cooling, what you changed"
          maxLength={MAX_NOTES_CHARACTERS}
          readOnly={measuring}
          onChange={({ target }) => edit({ notes: target.value.slice(0, MAX_NOTES_CHARACTERS) })}
        />
        <p className="hint">Both are saved with the session.</p>
      </div>
    </DialogForm>
  );
}
