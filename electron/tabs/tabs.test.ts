import { copyFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { makeFrame, writeCapturedSession } from '~/e2e/support/frames';
import { makeLoopTrace } from '~/e2e/support/traces';
import { useFolder } from '~/e2e/support/use-board';
import { loadCapture } from '~/engine/session-file/capture';
import { readSession } from '~/engine/session-file/read';
import { withFrameKernel } from '~/features/trace/analysis/recording';
import { StateFeed } from '../state-feed';
import { Tasks } from '../tasks';
import { restoreTabs } from './last-tabs';
import { Tabs } from './tabs';
import { Workspace } from './workspace';

vi.mock('electron', () => ({}));

const FIXTURES = join(__dirname, '../../engine/session-file/fixtures');

afterEach(() => vi.unstubAllEnvs());

function setUp() {
  const [folder, state] = [useFolder(), useFolder()];
  vi.stubEnv('XDG_STATE_HOME', state);
  const sent = [];
  function send({ changes, ticket }) {
    sent.push(changes);
    feed.painted(ticket);
  }
  const feed = new StateFeed({ isShowing: () => true, send, reflect() {} });
  feed.pageReady();
  const tabs = new Tabs(feed, { read: readSession, reclaim() {} });
  async function open(fixture, name = fixture, madeFrom = null) {
    const [tab, path] = [Object.assign(tabs.create(), { madeFrom }), join(folder, `${name}.clgauge`)];
    copyFileSync(join(FIXTURES, `${fixture}.clgauge`), path);
    tab.opened(await readSession(path), path);
    tabs.show(tab);
    return tab;
  }
  const dialogs = { pathToWrite: vi.fn(async () => null) };
  const services = { feed, tabs, dialogs, tasks: new Tasks(feed), recorder: { stop() {} }, recent: { add() {} } };
  return {
    folder,
    dialogs,
    workspace: new Workspace(services),
    state,
    sent,
    feed,
    tabs,
    open,
    names: () => feed.state.tabs.map(({ name }) => name),
  };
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

test('a captured frame outlasts its file, also once the frames have been marked anew', async () => {
  const { folder, tabs, workspace } = setUp();
  const [tab, path, capture] = [tabs.create(), join(folder, 'captured.clgauge'), makeFrame(256)];
  await writeCapturedSession(path, capture, makeLoopTrace(20));
  tab.opened(await readSession(path), path);
  tabs.show(tab);
  await workspace.show(tabs.start.id);
  await workspace.show(tabs.start.id);
  rmSync(path);
  await workspace.show(tab.id);
  tab.reworked(withFrameKernel(tab.recording, null));
  await tab.prepareToLeave();
  expect((await loadCapture(tab.recording)).frame).toEqual(capture.frame);
  tabs.remove(tab);
});

test('what is typed while a session is being reworked is kept', async () => {
  const tab = await setUp().open('format-3-trace');
  const [before, typed] = [tab.recording, { title: 'Typed', draft: { source: 'kernel void k() {}' } }];
  tab.typed(typed);
  tab.reworked(before);
  expect(tab.session).toMatchObject(typed);
});

test('a step counts from the tab that is still being read', async () => {
  const { tabs, open, workspace } = setUp();
  const [first] = [await open('format-3', 'first'), await open('format-3', 'second'), await open('format-3', 'third')];
  await tabs.putAside();
  tabs.memory.read = vi.fn(readSession).mockImplementationOnce((path) => (workspace.step(-1), readSession(path)));
  await workspace.step(-1);
  expect(tabs.shown.id).toBe(first.id);
});

test('Save asks where to write only if another program has rewritten the file', async () => {
  const { dialogs, open, workspace } = setUp();
  const tab = await open('format-3');
  for (const title of ['One', 'Two']) {
    tab.typed({ title });
    await workspace.save({ askForPath: false });
  }
  expect([tab.isUnsaved, dialogs.pathToWrite.mock.calls]).toEqual([false, []]);
  copyFileSync(join(FIXTURES, 'format-3-trace.clgauge'), tab.path);
  await workspace.save({ askForPath: false });
  expect(dialogs.pathToWrite).toHaveBeenCalledOnce();
  expect((await readSession(tab.path)).session.kind).toBe('trace');
});

test('the settings get names without secrets or numbers, and are left alone when a measurement opens its tab', async () => {
  const { tabs, open } = setUp();
  const set = vi.fn();
  restoreTabs(tabs, { read: () => ({ tabs: [] }), set });
  const [, , last] = [await open('format-3', 'same'), await open('format-3', 'same'), await open('format-3')];
  last.typed({ title: 'token=hunter2' });
  last.settle();
  const stored = set.mock.lastCall[0].tabs.map(({ name }) => name);
  expect(stored).toEqual(['same', 'same', expect.not.stringContaining('hunter2')]);
  set.mockClear();
  tabs.showRecorded(tabs.create(), last.recording, null);
  expect(set).not.toHaveBeenCalled();
});
