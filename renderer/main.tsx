import './no-eval';
import './font';
import './styles/theme.css';
import './styles/controls.css';
import './styles/shell.css';
import './styles/desktop.css';
import './styles/views.css';
import './styles/export.css';
import './styles/remote.css';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { bridge } from './bridge';
import { applyWaitingChoices } from './choices';
import { runCommand } from './commands';
import { recall } from './memory';
import { whenPainted } from './paint';
import { App } from './shell/app';
import { useShared } from './shared-state';

bridge.on('update', ({ changes, ticket }) => {
  flushSync(() => {
    useShared.setState(changes);
    applyWaitingChoices();
  });
  if (ticket !== null) void whenPainted().then(() => bridge.call('painted', { ticket }));
});

bridge.on('command', runCommand);

createRoot(document.getElementById('root') as HTMLElement).render(<App />);
void recall().then(() => bridge.call('ready', null));
