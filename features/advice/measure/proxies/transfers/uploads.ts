// Bytes that never change: sent before every launch, sent once, or copied from a second buffer on the device.
import { CL } from '~/core/opencl-constants';
import { uploadsSchema, type UploadsParams } from '~/features/advice/analysis/transfers/unchanged';
import { nextByte } from '~/engine/experiment/support/output';
import type { ProxyProgram } from '../../proxy';
import { firstItem } from './first-item';

const COPIED = CL.MEM_READ_WRITE | CL.MEM_COPY_HOST_PTR;

export const uploadsProxy: ProxyProgram<UploadsParams> = {
  name: 'uploads',
  params: uploadsSchema,

  open(bench, { uploads }, variant) {
    const { context, queue, host, now } = bench;
    const [kernel, byte] = [firstItem(bench, true), nextByte()];
    kernel.expect(byte);
    const all = uploads.map((upload) => {
      const { by, bytes } = upload;
      const array = bench.pages(bytes);
      host.fill(array, byte, bytes);
      const flags = CL.MEM_READ_WRITE | (by === 'map' ? CL.MEM_ALLOC_HOST_PTR : 0);
      const kept = variant === 'once' ? bench.buffer(COPIED, bytes, array) : bench.buffer(flags, bytes);
      return { ...upload, flags, array, kept, original: variant === 'copied' ? bench.buffer(COPIED, bytes, array) : 0 };
    });

    return {
      run(last) {
        const startNs = now();
        const made = all.flatMap(({ by, bytes, blocking, fresh, flags, array, kept, original }) => {
          const way = variant === 'present' ? by : variant;
          const [isMade, isCopied] = [fresh && variant === 'present', way === 'create'];
          const buffer = isMade ? context.createBuffer(isCopied ? COPIED : flags, bytes, isCopied ? array : 0) : kept;
          if (way === 'copied') queue.copy(original, buffer, bytes);
          if (way === 'copy') queue.write(buffer, blocking, bytes, array);
          if (way === 'map') {
            const view = queue.map(buffer, true, bytes);
            host.copy(view, array, bytes);
            queue.unmap(buffer, view);
          }
          kernel.bind(buffer);
          kernel.launch();
          return isMade ? [buffer] : [];
        });
        queue.finish();
        for (const buffer of made) context.release(buffer);
        const total = now() - startNs;
        if (last) kernel.check();
        return { total };
      },
    };
  },
};
