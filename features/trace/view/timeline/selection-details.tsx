// What is known of a selected call, command, frame or named range.
import { Fragment, type ReactNode } from 'react';
import type { Site } from '~/core/session/trace/sites';
import { formatNs } from '~/core/units/format';
import { SiteLink } from '~/features/source/view/site-link';
import { Tip } from '~/renderer/parts/tip';
import { isOwn, libraryText, lineText, placeText } from '../../analysis/sites/wording';
import type { Details, Link, Section } from '../../analysis/timeline/model';
import { showOnTimeline } from './store';

const RELATIONS: Record<Link['relation'], string> = {
  command: 'Its command',
  call: 'Enqueued by',
  awaited: 'Waited for',
  creation: 'Made by',
};

function SiteWords({ site }: { site: Site }): ReactNode {
  return (
    <>
      {isOwn(site) && <SiteLink site={site}>{placeText(site)}</SiteLink>}
      {site.callers.map((caller, at) => (
        <Fragment key={at}>
          {' '}
          <span className="soft">from</span> <SiteLink site={caller} />
        </Fragment>
      ))}{' '}
      <span className="soft">{libraryText(site) ?? (!isOwn(site) && `inside ${lineText(site)}`)}</span>
    </>
  );
}

/** The first thing said of a selection: how long it took, and where in the program it comes from. */
export function OwnLine({ site, ns }: { site?: Site | null; ns: number }): ReactNode {
  return (
    <p className="own-line">
      <strong>{formatNs(ns)}</strong> {site && isOwn(site) && <span className="soft">at </span>}
      {site && <SiteWords site={site} />}
    </p>
  );
}

function SectionFacts({ title, facts, types, note }: Section): ReactNode {
  const known = Object.entries(facts).filter(([, value]) => value);
  return (
    <div>
      <div className="row">
        <h3>{title}</h3>
        <Tip about={title}>{note}</Tip>
      </div>
      <dl className="facts">
        {known.map(([name, value]) => (
          <div key={name}>
            <dt>
              {title === 'Parts' && <i className="swatch" style={{ background: `var(--${name})` }} />}
              {name}
            </dt>
            <dd>
              {value} {types?.[name] && <small className="soft">{types[name]}</small>}
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

export function SelectionDetails({ details: { sections, links, stack = [] } }: { details: Details }): ReactNode {
  return (
    <>
      {sections.map((section) => (
        <SectionFacts key={section.title} {...section} />
      ))}
      {links.length > 0 && (
        <div className="related">
          <h3>Related</h3>
          {links.map(({ relation, item, title }, at) => (
            <button key={at} className="link" onClick={() => void showOnTimeline(item)}>
              <span className="soft">{RELATIONS[relation]}</span> {title}
            </button>
          ))}
        </div>
      )}
      {stack.length > 1 && (
        <details className="call-stack">
          <summary>Stack</summary>
          <ol>
            {stack.map(({ place, isOwn }, at) => (
              <li key={at} className={isOwn ? undefined : 'soft'}>
                {isOwn ? <SiteLink site={place}>{placeText(place)}</SiteLink> : placeText(place)}
              </li>
            ))}
          </ol>
        </details>
      )}
    </>
  );
}
