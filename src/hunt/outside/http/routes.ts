/** Routes: those that prose mentions, and the one that a request belongs to. */

export interface Route {
  method: string;
  /** A template, as in `/notes/{id}`. */
  path: string;
}

const METHOD = '(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)';
const MENTION = new RegExp(
  String.raw`\b${METHOD}[\s\x60*|:]{1,12}(?:(?:\w+: )?[\s\x60]*|https?://[^/\s]+)(/(?:[\p{L}\p{N}_.~:@%/-]|\{[^{}\s]+\}|<[^<>\s]+>)*)`,
  'gu',
);
const LOOKS_LIKE_ID = /\d{2}|^\d|^[\da-f-]{16,}$|%|^[\w-]{20,}$/i;

export function nameOf({ method, path }: Route): string {
  return `${method} ${path}`;
}

export function routesIn(text: string): Route[] {
  return [...text.matchAll(MENTION)].map(([, method, path]) => ({
    method: method!,
    path: path!
      .replace(/[.:]+$/, '')
      .replaceAll(/(?<=\/):(\w+)|<(?:\w+:)?([^<>]+)>/g, '{$1$2}')
      .replaceAll(/(?<=\/)\d+(?=\/|$)/g, '{id}'),
  }));
}

/** The template of a request's path. Where no route has it, what looks like an id is taken for one. */
export function templateOf(target: string, routes: Route[]): string {
  const segments = segmentsOf(target.split(/[?#]/)[0]!);
  const fitting = routes.filter(({ path }) => {
    const wanted = segmentsOf(path);
    return wanted.length === segments.length && wanted.every((one, at) => fits(segments[at]!, one));
  });
  const [closest] = fitting.toSorted((a, b) => a.path.split('{').length - b.path.split('{').length);
  return closest?.path ?? `/${segments.map((one) => (LOOKS_LIKE_ID.test(one) ? '{id}' : one)).join('/')}`;
}

/** The path in an app's address, with no slash at its end. */
export function prefixOf(url = ''): string {
  return /^(?:\w+:\/\/)?[^/?#]*([^?#]*)/.exec(url)![1]!.replace(/\/+$/, '');
}

/** What follows the prefix, if the path starts with it. */
export function below(prefix: string, path: string): string | undefined {
  const rest = path.slice(prefix.length);
  return path.startsWith(prefix) && /^(?:[/?]|$)/.test(rest) ? rest : undefined;
}

export function segmentsOf(path: string): string[] {
  return path.split('/').filter(Boolean);
}

function fits(segment: string, template: string): boolean {
  const fixed = template.split(/\{[^{}]*\}/);
  if (fixed.length === 1) return segment === template || segment === encodeURI(template);
  return segment.startsWith(fixed[0]!) && segment.endsWith(fixed.at(-1)!);
}
