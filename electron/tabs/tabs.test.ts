import { copyFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { useFolder } from '~/e2e/support/use-board';
import { readSession } from '~/engine/session-file/read';
import { StateFeed } from '../state-feed';
import { Tabs } from './tabs';

const FIXTURES = join(__dirname, '../../engine/session-file/fixtures');

afterEach(() => vi.unstubAllEnvs());

function setUp() {
  const [folder, state] = [useFolder(), useFolder()];
  vi.stubEnv('XDG_STATE_HOME', state);
  const sent = [];
  const feed = new StateFeed({ isShowing: () => true, send: ({ changes }) => sent.push(changes), reflect() {} });
  feed.pageReady();
  const tabs = new Tabs(feed, { read: readSession, reclaim() {} });
  async function open(fixture, name = fixture, madeFrom = null) {
    const [tab, path] = [Object.assign(tabs.create(), { madeFrom }), join(folder, `${name}.clgauge`)];
    copyFileSync(join(FIXTURES, `${fixture}.clgauge`), path);
    tab.opened(await readSession(path), path);
    tabs.show(tab);
    return tab;
  }
  return { state, sent, feed, tabs, open, names: () => feed.state.tabs.map(({ name }) => name) };
}

test.each(['format-1', 'format-2-trace', 'format-3-trace', 'format-3-sweep', 'format-3'])(
  'in the background %s holds no tables, and comes back whole although its file has gone',
  async (fixture) => {
    const { state, tabs, open } = setUp();
    const tab = await open(fixture);
    tab.typed({ title: 'Typed a moment ago' });
    const { session, tables, trace } = tab.recording;
    rmSync(tab.path);
    tabs.show(tabs.start);
    await tabs.putAside();
    expect(tab.recording).toBeNull();
    expect(readdirSync(join(state, 'clgauge/unsaved'))).toEqual([]);
    const back = await tab.read();
    expect([back.session, back.tables, back.trace]).toEqual([session, tables, trace]);
    tabs.remove(tab);
  },
);

test('tables that cannot be written stay in memory', async () => {
  const { state, tabs, open } = setUp();
  writeFileSync(join(state, 'clgauge'), 'in the way');
  const tab = await open('format-3-trace');
  tabs.show(tabs.start);
  await tabs.putAside();
  expect(tab.recording.trace).toBeDefined();
});

test('a change of tab is one update, which leaves nothing of the last tab', async () => {
  const { sent, feed, tabs, open } = setUp();
  const output = { pieces: [], cut: true };
  const trace = await open('format-3-trace');
  trace.set({ output });
  sent.length = 0;
  const run = await open('format-3');
  expect(sent).toEqual([expect.objectContaining({ tab: run.id, output: null, session: run.session })]);
  tabs.show(trace);
  expect(feed.state.output).toBe(output);
});

test('what is made from a trace stands beside it, and is tied to it while that is open', async () => {
  const { feed, tabs, open, names } = setUp();
  const trace = await open('format-3-trace', 'trace');
  await open('format-3', 'run');
  await open('format-3-sweep', 'first', trace.session.startedAt);
  await open('format-3-sweep', 'second', trace.session.startedAt);
  expect(names()).toEqual(['trace', 'first', 'second', 'run']);
  expect([tabs.trace, feed.state.traceBehind]).toEqual([trace, trace.session.startedAt]);
  tabs.remove(trace);
  expect([tabs.trace, feed.state.traceBehind]).toEqual([undefined, null]);
});

test('sessions of one name are numbered, and keep their numbers', async () => {
  const { tabs, open, names } = setUp();
  const [first] = [await open('format-3', 'same'), await open('format-3', 'same'), await open('format-3', 'same')];
  tabs.remove(first);
  expect(names()).toEqual(['same (2)', 'same (3)']);
});

test('a session whose file is overwritten by another is unsaved', async () => {
  const { feed, tabs, open } = setUp();
  const [first, second] = [await open('format-3'), await open('format-3-trace')];
  tabs.overwritten(first.path, second);
  expect(feed.state.tabs.map(({ unsaved }) => unsaved)).toEqual([true, false]);
  expect(first.path).toBeNull();
});
