/** What a file's path says about it. */

const TEST = /(?:^|\/)(?:(?:tests?|app-tests)\/|(?:test_[^/]*|[^/]*_test|tests|conftest)\.py$)/;

const OTHER = [
  /(?:^|\/)(?:setup|manage|noxfile|toxfile|fabfile|hatch_build|versioneer|gunicorn\.conf|[aw]sgi)\.py$/,
  /(?:^|\/)(?:_version|__version__|__about__)\.py$/,
  /_pb2[^/]*\.py$/,
  /(?:^|\/)docs?\/(?:.*\/)?conf\.py$/,
  // Django numbers its migrations. A package that is merely called `migrations` is source.
  /(?:^|\/)migrations\/(?:\d[^/]*|__init__)\.py$/,
  /(?:^|\/)(?:alembic|migrations)\/(?:env\.py$|versions\/)/,
  /(?:^|\/)(?:\.venv|\.tox|\.nox|site-packages)\//,
];

export function owns(file: string): boolean {
  return file.endsWith('.py');
}

export function role(file: string): 'source' | 'test' | 'other' {
  if (TEST.test(file)) return 'test';
  return OTHER.some((pattern) => pattern.test(file)) ? 'other' : 'source';
}
