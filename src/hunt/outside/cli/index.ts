/** The mode `cli`: a command-line program, known by its help and its docs. */

import { type Invocation, invocationOf } from '../../../apps/program/invocation.ts';
import { shortener } from '../../../apps/program/paths.ts';
import { Program } from '../../../apps/program/program.ts';
import { dialectOf } from '../../../apps/tests/dialect.ts';
import { beside } from '../../../apps/tests/place.ts';
import { usageError } from '../../../core/errors.ts';
import type { OpenFront } from '../front.ts';
import { proseOf, type Statement } from '../prose.ts';
import { adviceFor } from './advice.ts';
import { attempter } from './attempts.ts';
import { helpOf } from './help.ts';
import { surfacesOf } from './surfaces.ts';

export const openFront: OpenFront = async ({ project, options, copies, credentials, signal }) => {
  const notes: string[] = [];
  const invocation = invocationOf(project, options.bin);
  let prose = proseOf(project, options.specs, notes);
  const dialect = await dialectOf(project, options);
  const copy = copies.granting({ env: credentials.env }).make(1);
  const program = new Program(project, invocation, copy, signal);
  const cleaner = (): ((text: string) => string) => {
    const shorten = shortener(copy, project.root);
    return (text) => credentials.mask(shorten(text));
  };

  await program.prepare(options.python);
  const helps = await helpOf(program, cleaner, notes);
  program.tidy();
  if (!helps[0]!.text) {
    const cause = `\`${invocation.line}\` prints no help for --help, -h or help`;
    if (prose.length === 0)
      throw usageError(`${cause}, and there is no README.`, 'Name a file that says what it does with --spec.');
    notes.push(`${cause}, so its tests rest on the docs alone.`);
  } else if (prose[0]?.origin === 'readme' && isAboutAnother(prose, invocation)) {
    notes.push(`${prose[0].file} was left out, since it never names ${invocation.name}. To use it, give it to --spec.`);
    prose = [];
  }

  const starterFor = (file: string): Record<string, string> => {
    const path = beside(file, `${invocation.name.replaceAll(/[^\w.-]/g, '-')}.sh`);
    return { [path]: program.keptAt(path) };
  };
  const subcommands = new Set(helps.flatMap(({ path }) => path));
  return {
    surfaces: surfacesOf(invocation.name, helps, prose, notes),
    dialect: {
      ...dialect,
      companionsOf: (file, text) => ({ ...dialect.companionsOf(file, text), ...starterFor(file) }),
    },
    notes,
    advice: adviceFor(dialect.interpreter !== undefined),
    attempt: attempter({ program, dialect, subcommands, cleaner, signal }),
    close: () => Promise.resolve(),
  };
};

/** A project's README need not be about a program that it has only installed. */
function isAboutAnother(readme: Statement[], { name, assignments, words }: Invocation): boolean {
  const isOwn = [...assignments, ...words].some((word) => /"\$root"(?!.*(?:node_modules|venv)\/)/.test(word));
  return !isOwn && !readme.some(({ text, context }) => `${context} ${text}`.includes(name));
}
