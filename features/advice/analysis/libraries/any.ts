// What the user of any library can do. For a rule that is not here, the library decides.
import { isOwn } from '~/features/trace/analysis/sites/wording';
import { all, AS_IT_IS, none, part, type Case, type Remedies, type Remedy } from './library';

/** These rules offer a technique, and name no fault. Where the user cannot apply it, there is no finding. */
export const TECHNIQUES = new Set([
  'map-instead-of-copy',
  'overlap-transfers',
  'import-instead-of-copy',
  'pack-pixels',
  'slow-kernel',
]);

export function decided({ library }: Case): Remedy {
  return none(`that is decided inside ${library}`);
}

/** An application has no line of the user's at which to change anything. */
function atOwnLine(remedy: (callee: string, found: Case) => Remedy): (found: Case) => Remedy | undefined {
  return (found) => (isOwn(found.site) ? remedy(found.entry || found.library, found) : undefined);
}

function report({ library }: Case): Remedy {
  return part(`try a newer driver or a newer ${library}, and tell its makers`);
}

export const ANY_LIBRARY: Remedies = {
  'hot-kernel': ({ library }) => part(`give ${library} less to do, or look for its tuning options`),
  'slow-kernel': ({ library }) => none(`the kernel is part of ${library}`),
  'fuse-kernels': atOwnLine((callee, { variant, library }) =>
    variant === 'tiny'
      ? part(`call ${callee} less often, on more data at once, if it allows that`)
      : none(`${library} decides this, unless it has one call for all these steps`),
  ),
  'merge-transfers': atOwnLine((callee) => part(`call ${callee} less often, on more data at once, if it allows that`)),
  'upload-once': atOwnLine((callee) => part(`if that data never changes, hand it to ${callee} once, before the loop`)),
  'needless-round-trip': atOwnLine((_, { library }) =>
    part(`if the host does not change it, hand the result on in ${library}’s own objects, without fetching it`),
  ),
  'reuse-buffers': (found) =>
    isOwn(found.site)
      ? part(`keep ${found.library}’s objects from frame to frame, or turn on its memory pool if it has one`)
      : none(`${found.library} decides this, unless it has an option for a memory pool`),
  'build-once': atOwnLine((callee, found) =>
    found.variant === 'kernel'
      ? decided(found)
      : part(`keep ${found.library}’s objects, and the parameters of ${callee}, the same from frame to frame`),
  ),
  'late-result': atOwnLine(() => part('if the sleep is your own, ask for the result without it')),
  'never-waits': atOwnLine(() => all('to time a frame, fetch its result first')),
  leak: atOwnLine((callee) => all(`check that you release what ${callee} gives you`)),
  'slow-start': ({ variant, library }) =>
    variant === 'cached'
      ? none(`${library} already loads them from a cache`)
      : part(`turn on ${library}’s kernel cache if it has one, and keep its folder and the driver’s between runs`),
  'host-work': ({ variant, library, entry }) =>
    variant === 'fallback'
      ? part(`try other parameters or types, for which ${entry || library} may have a kernel`)
      : part(`see with "perf record -g" which step of ${library} that is, and whether an option makes it cheaper`),
  stutter: ({ variant, library, site }) => {
    if (variant === 'host') return AS_IT_IS;
    if (!isOwn(site)) return part(`look for an option of ${library} that governs that step`);
    return variant === 'build'
      ? all('make that call once before the loop, with each set of parameters')
      : part('make that call before the loop or on another thread, or share its work out over the frames');
  },
  'failed-build': (found) => part(`unless it only tests for a feature, ${report(found).text}`),
  'no-kernel-ran': (found) => {
    const { variant, library, inWindow } = found;
    if (variant === 'platform' || variant === 'context') return AS_IT_IS;
    if (variant === 'device')
      return all(
        `choose in ${library}’s options a device that ${inWindow ? 'the top bar' : '"clgauge devices"'} lists`,
      );
    if (variant === 'only-moved') return part(`try other parameters or types, for which ${library} may have a kernel`);
    return variant === 'only-asked' || variant === 'unused'
      ? all(`turn OpenCL on in ${library}’s options, and see in its log whether it refused the device`)
      : report(found);
  },
};
