/** The environment variables that tests may depend on. */

import { delimiter } from 'node:path';

/** These differ between terminals, checkouts and CI jobs, or never reach the tests. */
const INCIDENTAL = new RegExp(
  `^(?:${[
    '_|SHLVL|(?:OLD)?PWD|(?:INIT|PROJECT)_CWD|HOME|HOSTNAME|TMP(?:DIR)?|TEMP|COLUMNS|LINES|COLOR|EDITOR|NODE|NODE_DEBUG|NODE_COMPILE_CACHE|PS\\d|GPG_TTY|WINDOWID|STY',
    '(?:npm|PNPM|YARN|BERRY|ATUIN|COREPACK|TERM|ITERM|TMUX|KITTY|WEZTERM|VSCODE|SSH|XDG|DBUS|WSL|GIT|STARSHIP|DIRENV|VIRTUAL|CLAUDE_CODE|CURSOR|CODEX)_.*|TMUX|.*SESSION_?(?:ID|KEY)',
    '(?:GITHUB|RUNNER|ACTIONS|CI|GITLAB|BUILD|BUILDKITE|CIRCLE|JOB|SYSTEM|AGENT|BITBUCKET|JENKINS|HUDSON|KUBERNETES|SYSTEMD|RUN)_.*|EXECUTOR_NUMBER|INVOCATION_ID|JOURNAL_STREAM|ImageVersion',
  ].join('|')})$`,
);

/** Tests get values of their own for these. */
const PRIVATE = /^(?:HOME|PWD|TMP(?:DIR)?|TEMP)$/;

/** The incidental variables that a source names, and so may read. */
export function incidentalIn(text: string): string[] {
  const words = text.match(/\b(?:[A-Z][A-Z\d]+|[A-Z]+_\w+|npm_\w+|ImageVersion)\b/g) ?? [];
  return words.filter((word) => isIncidental(word) && !PRIVATE.test(word));
}

function isIncidental(name: string): boolean {
  return INCIDENTAL.test(name);
}

/** With the project's own path left out, so that they are the same in another checkout. Those `named` always count. */
export function variablesOf(env: NodeJS.ProcessEnv, root: string, named: ReadonlySet<string>): [string, string][] {
  const path = (env.PATH ?? '')
    .split(delimiter)
    .filter(
      (dir) => !/\/(?:node_modules\/\.bin|node-gyp-bin)$|fnm_multishells|\/(?:xfs-[\da-f]+|yarn--[\d.-]+)$/.test(dir),
    );
  return Object.entries({ ...env, PATH: path.join(delimiter) })
    .filter(([name]) => !isIncidental(name) || named.has(name))
    .map(([name, value]): [string, string] => [name, value.replaceAll(root, '.')])
    .toSorted(([a], [b]) => (a < b ? -1 : 1));
}
