/** Turns a command line into a checked request, and runs nothing. */

import { existsSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { usageError } from '../core/errors.ts';
import { defineCommands, type Request } from './program.ts';

/** `print` carries the help or the version. */
export function parseArguments(argv: string[]): Request | { command: 'print'; text: string } {
  let text = '';
  const program = new Command().exitOverride().configureOutput({ writeOut: (part) => (text += part), writeErr() {} });
  let request: Request | undefined;
  defineCommands(program, (given) => (request = given));
  program.hook('preAction', (_, command) => {
    if (program.args[0] !== command.name()) refuseMistypedCommand(program, command.args[0]);
  });

  try {
    program.parse(argv, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) {
      const isCommand = program.commands.some((known) => known.name() === argv[0]);
      // The flags of a mistyped command are unknown to `check`, which is not the news.
      if (!isCommand && error.code === 'commander.unknownOption') refuseMistypedCommand(program, argv[0]);
      const cause = error.code === 'commander.help' ? `There is no command "${argv[1]}".` : error.message;
      const command = isCommand ? argv[0] : 'check';
      throw usageError(cause.replace(/^error: /, ''), `Run \`testbite ${command} --help\` for what it takes.`);
    }
  }
  return request ?? { command: 'print', text };
}

/** `check` is the default, so a word that is no command would be taken for a path. */
function refuseMistypedCommand({ commands }: Command, word: string | undefined): void {
  if (word === undefined || !/^\w[\w-]*$/.test(word) || existsSync(word)) return;
  const usages = commands.map((command) => {
    const words = [command.name(), ...command.registeredArguments.map((argument) => `[${argument.name()}]`)];
    return `\`testbite ${words.join(' ')}\``;
  });
  throw usageError(
    `"${word}" is not a command, nor a file or folder here.`,
    `The commands are ${new Intl.ListFormat('en-GB').format(usages)}. See \`testbite --help\`.`,
  );
}
