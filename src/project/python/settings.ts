/** Recognises Django's settings, whose mutants would send the tests to other databases and hosts. */

const NAMED_SO = /(?:^|\/)(?:\w+_)?settings(?:_\w+)?(?:\/\w+)?\.py$/;
const SETS_ONE =
  /^(?:INSTALLED_APPS|DATABASES|CACHES|MIDDLEWARE|ROOT_URLCONF|ALLOWED_HOSTS)\b.*=|^from \.\w* import \*[^]*^DEBUG\b/m;

export function isDjangoSettings(file: string, text: string): boolean {
  return NAMED_SO.test(file) && SETS_ONE.test(text);
}
