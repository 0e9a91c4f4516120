// What an executor may rely on in a frame, beyond its schema.
import type { Capture } from '..';

export function checkCapture({ frame }: Capture): void {
  if (frame.firstStep > frame.steps.length) throw new Error('the frame begins after its last step');
}
