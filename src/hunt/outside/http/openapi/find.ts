/** Finds the OpenAPI document: the one that is named, one in a usual folder, or one that the app serves. */

import { join, resolve } from 'node:path';
import { usageError } from '../../../../core/errors.ts';
import { entriesOf, realOf, statsOf } from '../../../../core/look.ts';
import { isWithin } from '../../../../core/paths.ts';
import type { Project } from '../../../../core/project.ts';
import { pathFrom } from '../../../../project/folders.ts';
import type { Premises } from '../../front.ts';
import { Document } from './document.ts';

const FOLDERS = [
  '',
  'docs',
  'doc',
  'api',
  'openapi',
  'swagger',
  'spec',
  'specs',
  'docs/api',
  'src',
  'public',
  'static',
];
const NAME = /^(?:openapi|swagger)\.(?:json|ya?ml)$/i;
export const SERVED_AT = '/openapi.json';

type Given = Pick<Premises, 'project' | 'options' | 'app'>;

export async function findDocument(given: Given, notes: string[]): Promise<Document | undefined> {
  const { project, options, app } = given;
  if (options.openapi !== undefined) return named(options.openapi, given);
  const path = inUsualFolders(project);
  if (path !== undefined) {
    notes.push(`The OpenAPI document is ${pathFrom(project.root, path)}. Name another with --openapi.`);
    return new Document(project.root, path);
  }
  const running = await app();
  // Many apps answer any path with a page, or send a stranger to log in elsewhere.
  const answer = await running.get(SERVED_AT).catch(() => undefined);
  if (answer?.status !== 200 || !/"(?:openapi|swagger)"\s*:\s*"[23]/.test(answer.body)) return undefined;
  notes.push(`The OpenAPI document is the one that the app serves at ${SERVED_AT}. Name another with --openapi.`);
  return new Document(project.root, SERVED_AT, answer.body);
}

async function named(name: string, { project, app }: Given): Promise<Document> {
  const remedy = `Give --openapi a file, or the path at which the app serves the document, such as ${SERVED_AT}.`;
  const isAddress = /^https?:\/\//i.test(name) && URL.canParse(name);
  const path = resolve(project.cwd, name);
  if (!isAddress && statsOf(path)?.isFile()) return new Document(project.root, path);
  if (!isAddress && isWithin(path, project.root))
    throw usageError(`The OpenAPI document ${pathFrom(project.cwd, path) || '.'} is not a file.`, remedy);
  const shown = isAddress ? new URL(name).pathname : name;
  const { status, body } = await (await app()).get(name);
  if (status !== 200) throw usageError(`${shown} is not a file, and the app answers it with ${status}.`, remedy);
  if (/^\s*</.test(body)) throw usageError(`The app answers ${shown} with a page, not an OpenAPI document.`, remedy);
  return new Document(project.root, shown, body);
}

function inUsualFolders({ cwd, packageDir, root }: Project): string | undefined {
  return [...new Set([cwd, packageDir, root])]
    .flatMap((home) => FOLDERS.map((folder) => join(home, folder)))
    .flatMap((dir) => entriesOf(dir).flatMap(({ name }) => (NAME.test(name) ? [join(dir, name)] : [])))
    .find((path) => statsOf(path)?.isFile() && isWithin(realOf(path)!, root));
}
