import './no-eval';
import './font';
import './styles/theme.css';
import './styles/controls.css';
import './styles/shell.css';
import './styles/views.css';
import './styles/board.css';
import './styles/trace.css';
import './styles/findings.css';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { bridge } from './bridge';
import { applyWaitingChoices, choose } from './choices';
import { whenPainted } from './paint';
import { openSettings, startRun } from './settings/store';
import { App } from './shell/app';
import { useShared } from './shared-state';
import { compareGovernors } from './views/board/pages';
import { VIEWS } from './views/list';
import { openLaunchForm } from './views/trace/launch/store';

bridge.on('update', ({ changes, ticket }) => {
  flushSync(() => {
    useShared.setState(changes);
    applyWaitingChoices();
  });
  if (ticket !== null) void whenPainted().then(() => bridge.call('painted', { ticket }));
});

bridge.on('command', (command) => {
  if (command.name === 'view') choose({ view: command.id });
  else if (command.name === 'run') startRun();
  else if (command.name === 'compare') compareGovernors();
  else if (command.name === 'trace') openLaunchForm();
  else openSettings();
});

createRoot(document.getElementById('root') as HTMLElement).render(<App />);
void bridge.call('ready', { views: VIEWS.map(({ id, title }) => ({ id, title })) });
