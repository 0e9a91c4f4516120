// How a place in a program is spoken of.
import type { OwnPlace, Site } from '~/core/session/trace/sites';
import { printable } from '~/core/text';

/** Where none of a stack is the user's, its site has only a module. */
export function isOwn({ file, address }: Site): boolean {
  return file !== null || address !== null;
}

/** "blur.c:12", or "app+0x1a2c" where the line is unknown. */
export function lineText({ module, shortFile, line, address }: OwnPlace): string {
  if (shortFile && line !== null) return printable(`${shortFile}:${line}`);
  return printable(
    address === null ? (shortFile ?? module ?? 'unknown code') : `${module ?? ''}+0x${address.toString(16)}`,
  );
}

/** Python calls the top level of a script "<module>", which adds nothing. */
export function functionOf(place: OwnPlace): string | null {
  return place.function === '<module>' ? null : place.function;
}

/** "blur.c:12 in upload". */
export function placeText(place: OwnPlace): string {
  const name = functionOf(place);
  return name ? `${lineText(place)} in ${printable(name)}` : lineText(place);
}

/** "inside OpenCV (cv::medianBlur)". It is null if the user's own code made the call. */
export function libraryText({ library, entry }: Site): string | null {
  return library && printable(`inside ${library}${entry ? ` (${entry})` : ''}`);
}

/** "kit.h:9 in put, from blur.c:12", or "blur.py:9, inside OpenCV (cv::medianBlur)". */
export function siteText(site: Site): string {
  if (!isOwn(site)) return libraryText(site) ?? lineText(site);
  const callers = site.callers.map((caller) => `from ${lineText(caller)}`);
  return [placeText(site), ...callers, ...[libraryText(site) ?? []].flat()].join(', ');
}

/** This suits a table's cell: "blur.c:12", "kit.h:9 from blur.c:12" or "blur.py:9 via OpenCV". */
export function shortSiteText(site: Site): string {
  const library = site.library && printable(site.library);
  if (!isOwn(site)) return library ? `inside ${library}` : lineText(site);
  const place = site.line === null && site.function ? printable(site.function) : lineText(site);
  const [caller] = site.callers;
  return `${place}${caller ? ` from ${lineText(caller)}` : ''}${library ? ` via ${library}` : ''}`;
}

/** This follows a call's name: "at blur.c:12", or "inside ffmpeg". */
export function whereText(site: Site): string {
  return `${isOwn(site) || !site.library ? 'at ' : ''}${shortSiteText(site)}`;
}
