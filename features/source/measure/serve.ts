import type { Service } from '~/engine/supervisor/service';
import type { requests } from '../requests';

export function serve(): Service<typeof requests> {
  return { handlers: { readSource: async (request) => (await import('./read')).readSource(request) } };
}
