/** Brings one folder up to this version of the skill, as a copy or as a link. */

import { existsSync, lstatSync, mkdirSync, realpathSync, renameSync, symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isWithin } from '../../core/paths.ts';
import { writeWhole } from '../../store/local.ts';
import { type Bundle, fingerprintOf, SKILL_NAME } from './bundle.ts';
import { isLink, MANIFEST, recordLink, writeManifest } from './manifest.ts';
import { NEWER, refused, type Verdict } from './outcome.ts';
import { contentsOf, removeCopy, removeFile, removeLink, untouchedFiles } from './remove.ts';
import { absent, type Copy, driftOf, isAbsent, survey } from './survey.ts';

export interface InstallOptions {
  /** A link to the package, or a copy. The default is what the folder is now, or else a copy. */
  link?: boolean;
  /** Move edited and foreign files aside, and go on. */
  force?: boolean;
  /** Tell what would happen, and write nothing. */
  dryRun?: boolean;
  /** The project, if the folder is in one. */
  root?: string;
}

export function install(folder: string, bundle: Bundle, options: InstallOptions = {}): Verdict {
  const found = survey(folder, bundle);
  if (found.kind === 'source') return { status: 'unchanged' };
  if (found.kind === 'blocked') return refused(found.cause, 'Move it away or delete it, and try again.');
  if (found.kind === 'copy') {
    if (found.manifest === 'newer') return NEWER;
    return (options.link ? linkInPlaceOf : updateCopy)(folder, found, bundle, options);
  }

  if (found.isCurrent && options.link !== false) return { status: 'unchanged' };
  if (options.dryRun) return { status: 'updated' };
  removeLink(folder);
  if (options.link !== false) return { status: 'updated', notes: [makeLink(folder, bundle, options)] };
  updateCopy(folder, absent(bundle), bundle, options);
  return { status: 'updated', notes: ['It was a link, and is now a copy.'] };
}

function updateCopy(folder: string, copy: Copy, bundle: Bundle, { force, dryRun }: InstallOptions): Verdict {
  const drift = driftOf(copy, bundle);
  const inTheWay = drift.filter(({ state }) => state === 'edited' || state === 'foreign');
  const obstacles = new Set(inTheWay.map(({ obstacle }) => obstacle));
  if (copy.manifest === 'damaged') obstacles.add(MANIFEST);
  if (obstacles.size > 0 && !force) {
    const cause = `testbite did not write these as they are now: ${[...obstacles].join(', ')}.`;
    const refusal = refused(
      copy.manifest === 'damaged' ? `${MANIFEST} is damaged, so testbite cannot tell which files it wrote.` : cause,
      'Nothing was changed there. To replace them, run `testbite skill` for this folder with --force, which keeps each as NAME.bak.',
    );
    return copy.manifest === 'damaged' ? refusal : { ...refusal, isEdited: true };
  }

  // A file that was there already, with the right text, does not become testbite's to remove. But `force` takes over.
  const isOwn = (name: string): boolean => force || copy.written.has(name) || drift.some((file) => file.name === name);
  const owned = new Map(
    [...bundle.files].flatMap(([name, text]) => (isOwn(name) ? [[name, fingerprintOf(text)]] : [])),
  );
  const isRecorded =
    owned.size === copy.written.size && [...owned].every(([name, to]) => copy.written.get(name) === to);
  if (drift.length === 0 && isRecorded) return { status: 'unchanged' };
  const status = copy.manifest === 'none' ? 'installed' : 'updated';
  if (dryRun) return { status };

  const notes = [...obstacles].map((name) => `Kept your ${name} as ${moveAside(folder, name)}.`);
  // If this is cut short, the manifest on disk accounts for every file that differs from the bundle.
  if (copy.written.size === 0) writeManifest(folder, owned);
  for (const { name, state } of drift) if (state === 'dropped') removeFile(folder, name);
  for (const [name, text] of bundle.files) {
    if (drift.some((file) => file.name === name)) writeWhole(join(folder, name), text);
  }
  if (copy.written.size > 0) writeManifest(folder, owned);
  return { status, notes };
}

/** The new name does not end in `.md`, so that no agent reads it. */
function moveAside(folder: string, name: string): string {
  let backup = `${name}.bak`;
  for (let n = 2; lstatSync(join(folder, backup), { throwIfNoEntry: false }); n++) backup = `${name}.${n}.bak`;
  renameSync(join(folder, name), join(folder, backup));
  return backup;
}

function linkInPlaceOf(folder: string, copy: Copy, bundle: Bundle, options: InstallOptions): Verdict {
  const remedy = 'Move that away, or leave out --link.';
  if (isLink(folder)) return refused('It is a link that testbite did not make.', remedy);
  const isThere = existsSync(folder);
  const own = new Set([...untouchedFiles(copy), ...(typeof copy.manifest === 'string' ? [] : [MANIFEST])]);
  const others = isThere ? contentsOf(folder).filter((name) => !own.has(name)) : [];
  if (others.length > 0) return refused(`A link would lose what you added or edited: ${others.join(', ')}.`, remedy);

  const status = isAbsent(copy) ? 'installed' : 'updated';
  if (options.dryRun) return { status };
  if (isThere) removeCopy(folder, copy);
  return { status, notes: [makeLink(folder, bundle, options)] };
}

/** Returns a note on where it leads. */
function makeLink(folder: string, bundle: Bundle, { root }: InstallOptions): string {
  mkdirSync(dirname(folder), { recursive: true });
  const inProject = root === undefined ? undefined : pathInProject(root, bundle);
  const link = inProject === undefined ? bundle.folder : relative(realpathSync(dirname(folder)), inProject);
  recordLink(folder, link);
  symlinkSync(link, folder);
  const warning =
    root !== undefined && inProject === undefined ? ' No other clone has that path, so do not commit it.' : '';
  return `It is a link to ${link}.${warning}`;
}

/** A path that each clone has. pnpm's real one holds the version, so the one in node_modules comes first. */
function pathInProject(root: string, bundle: Bundle): string | undefined {
  const installed = join(root, 'node_modules/testbite/skills', SKILL_NAME);
  if (existsSync(installed) && realpathSync(installed) === bundle.folder) return installed;
  return isWithin(bundle.folder, root) ? bundle.folder : undefined;
}
