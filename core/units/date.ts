/**
 * "2026-12-31 22:41 UTC", or on the reader's own clock "2026-12-31 23:41 UTC+1". The window shows local time. A document
 * has UTC, so that it reads the same wherever it is made and does not tell where that was.
 */
export function formatDate(iso: string, clock: 'utc' | 'local' = 'utc'): string {
  const date = new Date(iso);
  if (Number.isNaN(date.getTime())) return 'an unknown time';
  const aheadMinutes = clock === 'local' ? -date.getTimezoneOffset() : 0;
  const [hours, minutes] = [Math.floor(Math.abs(aheadMinutes) / 60), Math.abs(aheadMinutes) % 60];
  const offset = `${aheadMinutes < 0 ? '-' : '+'}${hours}${minutes ? `:${String(minutes).padStart(2, '0')}` : ''}`;
  const shifted = new Date(date.getTime() + aheadMinutes * 60_000).toISOString();
  return `${shifted.slice(0, 10)} ${shifted.slice(11, 16)} UTC${aheadMinutes ? offset : ''}`;
}
