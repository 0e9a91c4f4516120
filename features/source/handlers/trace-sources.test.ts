import { execFileSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { MOST_FILE_BYTES } from '../analysis/text';
import { readSource } from '../measure/read';
import { movedPlaces, moveOf } from './places';
import { TraceSources } from './trace-sources';

const TEXT = '// Größe\nint a;\nint b;\n';
let root;
beforeEach(() => void (root = realpathSync(mkdtempSync(join(tmpdir(), 'clgauge-source-')))));
afterEach(() => rmSync(root, { recursive: true }));

function write(name, contents = TEXT) {
  const path = join(root, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
  return path;
}

const fileAt = (path, more = {}) => ({ path, isOwn: true, module: null, lastLine: 3, ...more });

/** By default the trace is younger than every file. */
function sourcesOf(files, { startedMs = Date.now() + 3600e3, host = {}, folder = null, ...more } = {}) {
  const session = {
    startedAt: new Date(startedMs).toISOString(),
    host: { name: hostname(), remote: null, ...host },
    trace: { settings: { command: ['./app'], folder }, window: null },
  };
  const surroundings = { madeHereMs: null, sessionPath: () => null, moves: () => [], readOnBoard: async () => null };
  return new TraceSources(session, files, { ...surroundings, ...more });
}

const textOf = (file, options) => sourcesOf([file], options).text(file);

describe('reading', () => {
  it.each([
    ['CRLF', TEXT.replaceAll('\n', '\r\n')],
    ['CR', TEXT.replaceAll('\n', '\r')],
    ['a BOM', `\uFEFF${TEXT}`],
    ['Latin-1', Buffer.from(TEXT, 'latin1')],
  ])('gives the same lines with %s', async (_, contents) => {
    expect(await textOf(fileAt(write('a.c', contents)))).toMatchObject({ text: TEXT, doubt: null });
  });

  it('refuses all but ordinary source files', async () => {
    execFileSync('mkfifo', [join(root, 'pipe.c')]);
    mkdirSync(join(root, 'folder.c'));
    symlinkSync(write('notes'), join(root, 'link.c'));
    write('large.c', 'x'.repeat(MOST_FILE_BYTES + 1));
    write('binary.c', 'a\0b');
    const refusals = {
      ...{ 'pipe.c': 'not-a-file', 'folder.c': 'not-a-file', notes: 'not-source', 'link.c': 'not-source' },
      ...{ 'large.c': 'too-large', 'binary.c': 'not-text', 'gone.c': 'missing', 'a\0.c': 'missing' },
    };
    for (const [name, refusal] of Object.entries(refusals))
      expect([name, await textOf(fileAt(join(root, name)))]).toEqual([name, { refusal }]);
  });

  it('takes a script without an extension, and any text that the user picks', async () => {
    expect(await textOf(fileAt(write('tool', `#!/usr/bin/env python3\n${TEXT}`)))).toMatchObject({ doubt: null });
    const file = fileAt(write('a.odd'));
    const sources = sourcesOf([file]);
    sources.locate(file, file.path);
    expect(await sources.text(file)).toMatchObject({ text: TEXT });
  });

  it('finds a relative path from above the program, and a script from the trace’s folder', async () => {
    const [path, script] = [write('src/a.c'), write('run/a.py')];
    expect(await textOf(fileAt('src/a.c', { module: join(root, 'build/bin/app') }))).toMatchObject({ path });
    expect(await textOf(fileAt('a.py'), { folder: join(root, 'run') })).toMatchObject({ path: script });
    expect(await textOf(fileAt('a.py'))).toEqual({ refusal: 'missing' });
  });
});

describe('a text that may not be the traced one', () => {
  it('is kept as it was, however the file changes', async () => {
    const file = fileAt(write('a.c'));
    const sources = sourcesOf([file]);
    await sources.keepAll();
    expect(await sources.text(file)).toMatchObject({ text: TEXT, isEarlier: false });
    write('a.c', `// New\n${TEXT}`);
    expect(await sources.text(file)).toMatchObject({ text: TEXT, doubt: null, isEarlier: true });
  });

  it('is doubted if it was put there after the trace, whatever date it bears, until the user vouches for it', async () => {
    const file = fileAt(write('a.c'));
    utimesSync(file.path, 1000, 1000);
    const sources = sourcesOf([file], { startedMs: statSync(file.path).ctimeMs - 1000 });
    expect(await sources.text(file)).toMatchObject({ doubt: 'changed' });
    sources.vouchFor(file);
    expect(await sources.text(file)).toMatchObject({ doubt: null, isVouchedFor: true });
  });

  it('is doubted if the program was not built anew, if it is too short, or if it is another machine’s', async () => {
    const [path, module] = [write('a.c'), write('app')];
    utimesSync(module, 1000, 1000);
    expect(await textOf(fileAt(path, { module }))).toMatchObject({ doubt: 'not-rebuilt' });
    expect(await textOf(fileAt(path, { lastLine: 9 }))).toMatchObject({ doubt: 'shorter' });
    expect(await textOf(fileAt(path), { host: { name: 'another' } })).toMatchObject({ doubt: 'other-machine' });
  });
});

describe('a file that is elsewhere', () => {
  it('is read from its board, and never from the same path here', async () => {
    const [file, host] = [fileAt(write('a.c')), { remote: 'me@board' }];
    expect(await textOf(file, { host })).toEqual({ refusal: 'on-board' });
    const readOnBoard = (_, request) => readSource(request);
    expect(await textOf(file, { host, readOnBoard })).toMatchObject({ board: 'me@board', text: TEXT, doubt: null });
  });

  it('brings its siblings once it is located, for later traces too', async () => {
    const [main, header] = [fileAt(join(root, 'old/app/src/a.c')), fileAt(join(root, 'old/app/include/a.h'))];
    const path = write('new/app/include/a.h');
    const sources = sourcesOf([main, header]);
    const move = sources.locate(main, write('new/app/src/a.c'));
    expect(await sources.text(header)).toMatchObject({ path });
    expect(await textOf(header, { moves: () => [move] })).toMatchObject({ path });
    expect(await textOf(header, { moves: () => [move], host: { name: 'another' } })).toEqual({ refusal: 'missing' });
    write('old/app/include/a.h');
    expect(await textOf(header, { moves: () => [move] })).toMatchObject({ path: header.path });
  });

  it.each([
    ['/a/p/x.c', '/b/p/x.c', '/a/q/y.c', ['/b/q/y.c']],
    ['/p/x.c', '/mnt/board/p/x.c', '/q/y.c', ['/mnt/board/q/y.c']],
    ['/build/p/x.c', '/p/x.c', '/build/p/y.c', ['/p/y.c']],
    ['src/x.c', '/b/src/x.c', 'y.c', ['/b/y.c']],
    ['src/x.c', '/b/src/x.c', '../y.c', []],
    ['/a/x.c', '/b/x.c', '/a/../c/y.c', []],
    ['/a/x.c', '/b/x-old.c', '/a/x.c', ['/b/x-old.c']],
    ['/a/x.c', '/b/x-old.c', '/a/y.c', []],
  ])('with %s found at %s, seeks %s at %j', (traced, chosen, sibling, places) => {
    expect(movedPlaces('', sibling, [moveOf('', traced, chosen)])).toEqual(places);
  });
});
