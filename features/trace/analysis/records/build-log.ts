import { hiding, maskBuildOptions, maskProse } from '~/core/secrets';
import type { CallFacts } from '~/core/session/trace/facts';
import type { Fields } from './fields';
import { TAG } from './format';

/** Gives the facts of a build that failed. A compiler may quote a macro's value, so the options' secrets are hidden. */
export function failedBuildFacts(given: Fields, results: Fields): CallFacts {
  const options = given.text(TAG.OPTIONS);
  const shown = new Set(maskBuildOptions(options ?? '').split(/\s+/));
  const secrets = (options ?? '').split(/\s+/).flatMap((word) => (shown.has(word) ? [] : word.replace(/^[^=]*=/, '')));
  const [log = ''] = (results.text(TAG.INFO) ?? '').split('\0', 1);
  return { options, log: maskProse(hiding(secrets)(log)) };
}
