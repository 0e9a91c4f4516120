import { printable } from '~/core/text';

/** ssh's words do not follow the locale. The first match holds: a changed key also fails verification. */
const CAUSES: [RegExp, string, inWindow?: string][] = [
  [
    /HOST IDENTIFICATION HAS CHANGED|REVOKED HOST KEY/,
    'its host key has changed, so it may not be the machine that it was',
  ],
  [
    /Host key verification failed/,
    'its host key is not known yet. Connect once with ssh itself, and check the key',
    'its host key was not accepted. Reconnect, and check the key when you are asked',
  ],
  [/Could not resolve hostname/, 'no host of that name is known. Check the name, or use its IP address'],
  [/Connection refused/, 'it refused the connection. Check the port, and that an ssh server runs there'],
  [/timed out|No route to host|is unreachable/, 'it cannot be reached. Check that it is on, and on the network'],
  [
    /Permission denied \(|Too many authentication failures/,
    'it accepted no key or password. Check the user name, or add your key with "ssh-copy-id"',
    'it accepted no key or password. Check the user name, and that the board allows passwords or knows your key',
  ],
];

/** The user may paste it, and a server's banner goes to the same stderr, so only plain names pass. */
const REMOVAL = /ssh-keygen -f (['"])[\w ./+-]+\1 -R \1[\w.:%[\]+-]+\1/;

/** The end of what ssh, or the command on the board, has printed to stderr. */
export function lastWords(errors: string, count = 3): string {
  const lines = errors.split(/[\r\n]+/).filter((line) => line.trim() !== '');
  return printable(lines.slice(-count).join(' ').slice(-600).trim());
}

/** Why ssh itself gave up, as the end of a sentence, and then its own words. */
export function sshFailure(errors: string, inWindow = false): string {
  const [, usual = 'ssh gave up', forWindow] = CAUSES.find(([pattern]) => pattern.test(errors)) ?? [];
  const cause = (inWindow && forWindow) || usual;
  const [removal] = REMOVAL.exec(errors) ?? [];
  const said = lastWords(errors, 2);
  const advice = removal ? ['If the board was reinstalled, remove its old key:', `  ${removal}`] : [];
  return [`${cause}.`, ...(said ? [`ssh said: ${said}`] : []), ...advice].join('\n');
}
