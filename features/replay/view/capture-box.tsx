import type { ReactNode } from 'react';

export function CaptureBox({ on, onChange }: { on: boolean; onChange(on: boolean): void }): ReactNode {
  return (
    <label className="capture-box">
      <input type="checkbox" checked={on} onChange={({ target }) => onChange(target.checked)} />
      <strong>Capture a frame</strong>
      <span className="hint">To replay and tune. Stores the program’s data.</span>
    </label>
  );
}
