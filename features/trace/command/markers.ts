import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Argument, type Command } from 'commander';
import { printChunks } from '~/cli/output';

const FILES = { c: 'clgauge.h', python: 'clgauge.py' };

const HELP = `
The file says how to use it. Its marks do nothing when the program is not traced.

Examples:
  clgauge markers c > clgauge.h
  clgauge markers python > clgauge.py`;

export function addMarkers(program: Command): void {
  program
    .command('markers')
    .description('print the file with which a program can mark its frames and named ranges')
    .addArgument(new Argument('<language>', 'c is for C++ too').choices(Object.keys(FILES)))
    .addHelpText('after', HELP)
    .action((language: keyof typeof FILES) => printChunks([readFileSync(join(__dirname, 'markers', FILES[language]))]));
}
