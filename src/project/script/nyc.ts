/** What nyc's config has it load before the tests, which they still need once nyc is taken out. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readJsonObject, valueAt } from '../json.ts';

/** As flags for Node.js. */
export function nycPreloads(dir: string): string[] {
  const file = ['.nycrc', '.nycrc.json'].map((name) => join(dir, name)).find((path) => existsSync(path));
  const named =
    (file && readJsonObject(file).require) ?? valueAt(readJsonObject(join(dir, 'package.json')), 'nyc', 'require');
  const isFile = (name: string): boolean =>
    /^[^./]/.test(name) && [name, `${name}.js`].some((path) => existsSync(join(dir, path)));
  return [named]
    .flat()
    .filter((name) => typeof name === 'string')
    .map((name) => `--require=${JSON.stringify(isFile(name) ? `./${name}` : name)}`);
}
