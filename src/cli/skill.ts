/** `testbite skill`: chooses the folders, acts on each, and tells what became of it. */

import { relative } from 'node:path';
import { ExitCode, usageError } from '../core/errors.ts';
import { isWithin } from '../core/paths.ts';
import { joinLines, visible } from '../reports/plain.ts';
import { type Agent, agentsNamed, detectAgents, type Place, projectPlace, userPlace } from '../setup/agents.ts';
import { checkSkill, installSkill, type SkillOutcome, uninstallSkill } from '../setup/skill/index.ts';
import { installedSpots, joinSpots, type Spot, spotAt, spotsOf, USUAL_AGENTS } from '../setup/skill/spots.ts';
import { print } from './output.ts';
import type { SkillRequest } from './skill-command.ts';

const LABELS: Record<SkillOutcome['status'], string> = {
  installed: 'Installed',
  updated: 'Updated',
  unchanged: 'Up to date',
  removed: 'Removed',
  absent: 'Not installed',
  drifted: 'Drifted',
  refused: 'Refused',
};
const INDENT = 15;

export async function runSkill(request: SkillRequest): Promise<number> {
  const { action, link, force } = request;
  const place = request.project ? await thisProject() : userPlace();
  const spots = await chooseSpots(request, place);
  if (!spots) return ExitCode.Interrupted;

  const root = place.kind === 'project' ? place.root : undefined;
  const outcomes =
    action === 'install'
      ? installSkill(spots, { link, force, root })
      : (action === 'check' ? checkSkill : uninstallSkill)(spots);
  const linesOf = (wanted: boolean): string[] =>
    outcomes.filter(({ status }) => (status === 'refused') === wanted).flatMap((one) => outcomeLines(one, place));
  await print(joinLines([...linesOf(false), ...closingLines(request, outcomes)]));
  process.stderr.write(joinLines(linesOf(true)));

  if (outcomes.some(({ status }) => status === 'refused')) return ExitCode.Usage;
  return action === 'check' && !isInOrder(outcomes) ? ExitCode.GateFailed : ExitCode.Ok;
}

async function thisProject(): Promise<Place> {
  const { openProject } = await import('../project/project.ts');
  return projectPlace((await openProject(process.cwd())).root);
}

/** Nothing, if the user cancels. */
async function chooseSpots({ action, agents, target, yes }: SkillRequest, place: Place): Promise<Spot[] | undefined> {
  if (target !== undefined) return [spotAt(target)];
  if (agents.length > 0) return spotsOf(agentsNamed(agents), place);
  const installed = installedSpots(place);
  if (action === 'uninstall' || (action === 'check' && !yes)) return installed;

  const detected = detectAgents(place, userPlace());
  if (yes) {
    const spots = joinSpots(spotsOf(detected, place), installed);
    if (spots.length > 0) return spots;
    if (action === 'install')
      await print('No agent was detected, so it goes in the two folders that most agents read.\n');
    return spotsOf(USUAL_AGENTS, place);
  }
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    throw usageError(
      `There is no terminal on which to ask which agents get the skill. Detected: ${namesOf(detected) || 'none'}.`,
      'Give -y to take those that are detected, or name them, as in --agent claude-code,cursor.',
    );
  }
  const where = place.kind === 'project' ? 'in this project' : 'in your home folder';
  const { pickAgents } = await import('./skill-picker.ts');
  const picked = await pickAgents(detected, `Which agents get the skill, ${where}?`);
  return picked && spotsOf(picked, place);
}

function outcomeLines({ folder, agents, status, problem, notes = [] }: SkillOutcome, place: Place): string[] {
  const readers = agents.length > 0 ? `  (${namesOf(agents)})` : '';
  const details = problem ? [problem.cause, problem.remedy] : notes;
  return [
    `${LABELS[status].padEnd(INDENT)}${shortened(folder, place)}${readers}`,
    ...details.map((detail) => ' '.repeat(INDENT) + detail),
  ].map(visible);
}

function closingLines({ action, project, target, agents }: SkillRequest, outcomes: SkillOutcome[]): string[] {
  const has = (...wanted: SkillOutcome['status'][]): boolean => outcomes.some(({ status }) => wanted.includes(status));
  if (action === 'install') return has('installed', 'updated') ? ['Start a new session of your agent to load it.'] : [];
  const nowhere = project
    ? 'The skill is not installed in this project.'
    : 'The skill is not installed in your home folder. For that of a project, add --project.';
  const lines = outcomes.length === 0 ? [nowhere] : [];
  if (action === 'uninstall' || isInOrder(outcomes)) return lines;
  const how = target === undefined && agents.length === 0 ? 'with -y in the place of --check' : 'without --check';
  return [...lines, `To install this version, run the same command ${how}.`];
}

function isInOrder(outcomes: SkillOutcome[]): boolean {
  return outcomes.length > 0 && outcomes.every(({ status }) => status === 'unchanged');
}

function shortened(folder: string, { kind, root }: Place): string {
  if (!isWithin(folder, root)) return folder;
  return kind === 'user' ? `~/${relative(root, folder)}` : relative('.', folder) || '.';
}

function namesOf(agents: Agent[]): string {
  return agents.map(({ name }) => name).join(', ');
}
