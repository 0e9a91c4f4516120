import { useEffect, useRef, type FormEvent, type ReactNode } from 'react';
import { create } from 'zustand';
import { useShared } from '../shared-state';

/** The name of the dialog that is open. Opening one closes another, so that shortcuts never stack them. */
const useOpenDialog = create<string | null>(() => null);

export function openDialog(name: string): void {
  useOpenDialog.setState(name);
}

export function closeDialog(name: string): void {
  if (useOpenDialog.getState() === name) useOpenDialog.setState(null);
}

interface Props {
  name: string;
  title: string;
  className?: string;
  /** It is about the session on show, so it closes when another tab comes forward. */
  isOfTab?: boolean;
  /** The content is usually a `DialogForm`. It exists only while the dialog is open. */
  children: ReactNode;
}

export function Dialog({ name, title, className = '', isOfTab = false, children }: Props): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const open = useOpenDialog((current) => current === name);
  // Closing it, rather than removing it, hands the focus back to where it was.
  useEffect(() => {
    if (!open) return;
    const element = dialog.current;
    element?.showModal();
    return () => element?.close();
  }, [open]);
  useEffect(() => {
    if (open && isOfTab) return useShared.subscribe(({ tab }, before) => tab !== before.tab && closeDialog(name));
  }, [open, isOfTab, name]);
  // The event comes late, by when the dialog may have been opened again.
  const onClose = (): void => void (dialog.current?.open || closeDialog(name));
  return (
    <dialog ref={dialog} className={`settings ${className}`} aria-label={title} onClose={onClose}>
      {open && <h2>{title}</h2>}
      {open && children}
    </dialog>
  );
}

export function CloseButton(): ReactNode {
  return (
    <button type="button" onClick={() => useOpenDialog.setState(null)}>
      Close
    </button>
  );
}

interface FormProps {
  /** This names the button that submits the form. Without it there is none. */
  action?: string;
  disabled?: boolean;
  busy?: boolean;
  onSubmit(): void;
  /** The footer begins with this. */
  aside?: ReactNode;
  /** This stands before the action, in place of the button that closes the dialog. */
  dismiss?: ReactNode;
  twoColumns?: boolean;
  children: ReactNode;
}

export function DialogForm(props: FormProps): ReactNode {
  const { action, disabled, busy, onSubmit, aside, dismiss = <CloseButton />, twoColumns, children } = props;
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    onSubmit();
  };
  return (
    <form onSubmit={submit}>
      <div className={twoColumns ? 'settings-body' : 'dialog-body'}>{children}</div>
      <footer>
        {aside}
        <span className="spacer" />
        {dismiss}
        {action && (
          <button type="submit" className="primary" disabled={disabled} aria-busy={busy}>
            {action}
          </button>
        )}
      </footer>
    </form>
  );
}
