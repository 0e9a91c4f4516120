import type { ReactNode } from 'react';
import { ImageButton, type ChartFacts } from '../export/image-button';
import { useFold } from './fold';
import { Tip } from './tip';

interface Props {
  title: string;
  /** This stands right after the title. */
  aside?: ReactNode;
  controls?: ReactNode;
  /** The note says how to read the panel, in a tooltip beside the title. */
  note?: ReactNode;
  /** With this, the panel can be saved as an image. */
  chart?: ChartFacts | false;
  /** Only the title is drawn, until it is pressed. */
  folded?: boolean;
  children: ReactNode;
}

export function Panel({ title, aside, controls, note, chart, folded, children }: Props): ReactNode {
  const [isUnfolded, toggle] = useFold(title);
  const isOpen = !folded || isUnfolded;
  return (
    <section className={isOpen ? 'panel' : 'panel folded'} aria-label={title}>
      <header>
        <div className="panel-title">
          <h2>
            {folded ? (
              <button className="unfolds" aria-expanded={isOpen} onClick={toggle}>
                {title}
              </button>
            ) : (
              title
            )}
          </h2>
          {isOpen && <Tip about={title}>{note}</Tip>}
          {isOpen && aside}
        </div>
        {isOpen && controls}
        {isOpen && chart && <ImageButton title={title} note={typeof note === 'string' ? note : undefined} {...chart} />}
      </header>
      {isOpen && children}
    </section>
  );
}
