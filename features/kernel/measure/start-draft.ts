// The Start tab has no session, so what is typed into its workbench is kept in a file of its own.
import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { orNull } from '~/core/errors';
import { kernelOptionsSchema, type KernelOptions } from '~/core/session/kernel-options';
import { maskedKernel } from '~/core/session/masked';
import { ownFolder } from '~/engine/session-file/state-folder';

const TYPING_PAUSE_MS = 400;

export class StartDraft {
  private readonly path = orNull(() => join(dirname(ownFolder()!), 'workbench.json'));
  kernel = this.read();
  private typing: NodeJS.Timeout | undefined;

  typed(kernel: KernelOptions): void {
    this.kernel = kernel;
    clearTimeout(this.typing);
    this.typing = setTimeout(() => this.settle(), TYPING_PAUSE_MS);
  }

  /** Says whether the next start will find it. The disk may be full, or another window may have put its own there. */
  isKept(): boolean {
    this.settle();
    return this.read()?.source === this.kernel?.source;
  }

  private settle(): void {
    const { path, kernel, typing } = this;
    clearTimeout(typing);
    this.typing = undefined;
    if (!typing || !path || !kernel) return;
    orNull(() => {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      writeFileAtomic.sync(path, JSON.stringify(maskedKernel(kernel)), { mode: 0o600 });
    });
  }

  private read(): KernelOptions | null {
    return orNull(() => kernelOptionsSchema.parse(JSON.parse(readFileSync(this.path!, 'utf8'))));
  }
}
