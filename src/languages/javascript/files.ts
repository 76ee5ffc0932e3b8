/** What a file's path says about it. */

const TEST_FOLDER =
  /(?:^|\/)(?:tests?|app-tests|test-d|e2e|cypress|__?(?:tests?|specs?|mocks|fixtures|snapshots|benchmarks)_{0,2})\//;
const TEST_NAME = /[.](?:(?:e2e-)?(?:test|spec)(?:-d)?|bench|benchmark|cy|e2e)\.\w+$|^test\.\w+$/;

const DECLARATION = /\.d\.(?:[cm]?ts|[^.]+\.ts)$/;
const OTHER_NAMES = [
  /\.(?:config|conf|setup|stories|story|min|generated|gen)\./,
  /^\..*rc\.\w+$/,
  /^vitest\.(?:workspace|projects)\./,
  /^(?:setup-?tests?|tests?-?setup|global-?(?:setup|teardown))\./i,
];

export type ComponentKind = 'vue' | 'svelte';

export function owns(file: string): boolean {
  return /\.(?:[cm]?[jt]s|[jt]sx|vue|svelte)$/.test(file);
}

/** The same for `./cart`, `./cart.js` and `./cart/index.ts`. */
export function modulePathOf(path: string): string {
  return path.replace(/\.[cm]?[jt]sx?$/, '').replace(/\/(?:index)?$/, '');
}

export function componentKind(file: string): ComponentKind | undefined {
  if (file.endsWith('.vue')) return 'vue';
  return file.endsWith('.svelte') ? 'svelte' : undefined;
}

/** Plain code, but for its runes. */
export function isSvelteModule(file: string): boolean {
  return /\.svelte\.(?:[^/]+\.)?[jt]s$/.test(file);
}

export function isTypeScript(file: string): boolean {
  return /\.(?:[cm]?ts|tsx)$/.test(file);
}

export function dialect(file: string): string {
  return componentKind(file) ?? (isTypeScript(file) ? 'typescript' : 'javascript');
}

export function role(file: string): 'source' | 'test' | 'other' {
  const name = file.slice(file.lastIndexOf('/') + 1);
  if (DECLARATION.test(name)) return 'other';
  if (TEST_NAME.test(name) || TEST_FOLDER.test(file)) return 'test';
  return OTHER_NAMES.some((pattern) => pattern.test(name)) ? 'other' : 'source';
}
