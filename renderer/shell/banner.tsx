import './banner.css';
import { useRef, useState, type ReactNode } from 'react';
import { create } from 'zustand';
import { useFocusHeir } from './focus-heir';

const MAX_REMEMBERED = 50;

/** The names of the banners that the user has folded. */
export const useFolded = create<{ form: string[] }>(() => ({ form: [] }));

function useFold(name: string | undefined): [isFolded: boolean, toggle: () => void] {
  const [isFoldedHere, setFoldedHere] = useState(false);
  const names = useFolded(({ form }) => form);
  if (name === undefined) return [isFoldedHere, () => setFoldedHere(!isFoldedHere)];
  const isFolded = names.includes(name);
  const form = isFolded ? names.filter((each) => each !== name) : [...names, name].slice(-MAX_REMEMBERED);
  return [isFolded, () => useFolded.setState({ form })];
}

interface Props {
  tone: 'note' | 'warning' | 'problem' | 'loud';
  /** It is all that a folded banner shows. */
  title: string;
  /** The text says what the title does, so an open banner leaves the title out. */
  isTitleSaid?: boolean;
  /** With a name, it stays folded in every tab and at the next start. Without, only for as long as it is shown. */
  name?: string;
  action?: ReactNode;
  /** This goes under the text, at the full width. */
  details?: ReactNode;
  children?: ReactNode;
}

/** A notice above every view. Those that are folded share one short line. */
export function Banner({ tone, title, isTitleSaid, name, action, details, children }: Props): ReactNode {
  const [isFolded, toggle] = useFold(name);
  const banner = useRef<HTMLDivElement>(null);
  useFocusHeir(banner, 'main');
  const role = tone === 'problem' || tone === 'loud' ? 'alert' : 'note';
  return (
    <div ref={banner} className={`notice banner ${tone}`} role={role} data-folded={isFolded}>
      {!isFolded && (
        <p>
          {!isTitleSaid && <strong>{title}. </strong>}
          {children}
        </p>
      )}
      {!isFolded && action}
      <button
        className="fold"
        aria-expanded={!isFolded}
        aria-label={isFolded ? undefined : `Fold “${title}”`}
        title={isFolded ? 'Unfold' : 'Fold'}
        onClick={toggle}
      >
        {isFolded && title}
      </button>
      {!isFolded && details && <div className="banner-details">{details}</div>}
    </div>
  );
}
