/** The fast suite of a JavaScript runner. */

import type { Suite } from '../../core/runner.ts';
import type { Where } from '../runner.ts';
import { sharingSuite } from './sharing.ts';
import { HostStation, type Settings } from './station.ts';

export function warmSuite(
  settings: Omit<Settings, 'dir' | 'original' | 'usualLeftovers'>,
  { project, dir, preparation, loader, unseenInputs }: Where,
): Suite {
  const all: Settings = {
    ...settings,
    dir,
    preparation,
    loader,
    unseenInputs,
    original: project.root,
    usualLeftovers: new Map(),
  };
  return sharingSuite(
    settings.runner,
    (copies, number) => new HostStation(preparation?.copyFrom(copies, number) ?? copies.make(number), all),
  );
}
