import { useEffect, useState, type ReactNode } from 'react';
import { EXAMPLE_MODES, type Example } from '~/core/session/trace/launch';
import { bridge } from '~/renderer/bridge';
import { Tip } from '~/renderer/parts/tip';
import { traceExample, useCanTrace } from './store';

const MODES = { slow: 'Slow', fixed: 'Fixed' };

export function Examples(): ReactNode {
  const [examples, setExamples] = useState<Example[] | null>([]);
  const canTrace = useCanTrace();
  useEffect(() => void bridge.call('examples', null).then(setExamples, () => setExamples(null)), []);
  if (!examples) return <p className="soft">The examples cannot be listed without the engine.</p>;
  return (
    <ul className="examples">
      {examples.map((example) => (
        <li key={example.name}>
          <p>
            <strong>{example.title}</strong> <span className="soft">{example.slow}</span>
          </p>
          <Tip about={example.title}>{`Slow: ${example.slow}\nFixed: ${example.fixed}`}</Tip>
          {EXAMPLE_MODES.map((mode) => (
            <button
              key={mode}
              type="button"
              className="small"
              aria-label={`Trace ${example.name}, ${mode}`}
              disabled={!canTrace}
              onClick={() => traceExample(example.name, mode)}
            >
              {MODES[mode]}
            </button>
          ))}
        </li>
      ))}
    </ul>
  );
}
