import './fold.css';
import type { ReactNode } from 'react';
import { choose, useChoices } from '../choices';

/** Whether what has this name is unfolded in the tab on show, and a function that changes that. */
export function useFold(name: string): [isOpen: boolean, toggle: () => void] {
  const key = `fold ${name}`;
  const isOpen = useChoices((choices) => choices[key] === 'open');
  return [isOpen, () => choose({ [key]: isOpen ? undefined : 'open' })];
}

interface Props {
  title: string;
  count?: number;
  /** This stands beside the heading, folded or not. */
  action?: ReactNode;
  children: ReactNode;
}

/** A heading that unfolds. What it holds is not drawn until then. */
export function Fold({ title, count, action, children }: Props): ReactNode {
  const [isOpen, toggle] = useFold(title);
  return (
    <section className="fold" aria-label={title}>
      <div className="row"><h2>
        <button className="unfolds" aria-expanded={isOpen} onClick={toggle}>
          {title} {count !== undefined && <span className="soft">{count}</span>}
        </button>
      </h2>{action}</div>
      {isOpen && children}
    </section>
  );
}
