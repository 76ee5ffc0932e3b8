/** The edit that puts settings into `testbite.config.json`. */

import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { firstWith, pathFrom, upwards } from '../../project/folders.ts';
import { type Edit, kept, refused } from './edit.ts';
import { jsonSnippet, mergeJson } from './json.ts';

const SCHEMA = 'node_modules/testbite/schema/config.schema.json';

/** None when there is nothing to set. A file that `isBroken` is left alone. */
export function configEdits(root: string, path: string, settings: object, isBroken: boolean): Edit[] {
  const entries = Object.entries(settings).filter(([, value]) => value !== undefined);
  if (entries.length === 0) return [];
  const holder = existsSync(path) ? undefined : firstWith(SCHEMA, upwards(dirname(path), root));
  const schema = holder && { $schema: pathFrom(dirname(path), join(holder, SCHEMA)).replace(/^(?!\.)/, './') };
  const added = { ...schema, ...Object.fromEntries(entries) };
  const merge: Edit['merge'] = (text) => {
    if (isBroken) return refused('it has a fault to be mended first');
    return mergeJson(text, (present) => {
      const clash = entries.find(([key, value]) => key in present && present[key] !== value)?.[0];
      return clash === undefined ? added : [kept(`it sets "${clash}" to ${JSON.stringify(present[clash])} already`)];
    });
  };
  return [{ file: pathFrom(root, path), snippet: jsonSnippet(added), merge }];
}
