/** Ignores what the decorators of `@nestjs/swagger` are given, which only ends up in the OpenAPI document. */

import { NOISE_REASONS } from '../../noise.ts';
import { dottedName, nearest } from '../syntax/nodes.ts';
import type { Filter } from './filter.ts';

export const apiDocs: Filter = ({ program }) => {
  const names = program.body
    .flatMap((node) =>
      node.type === 'ImportDeclaration' && node.source.value === '@nestjs/swagger' ? node.specifiers : [],
    )
    .map(({ local }) => local.name);
  if (names.length === 0) return () => undefined;
  return nearest((node) => {
    if (node.type !== 'Decorator' || node.expression.type !== 'CallExpression') return undefined;
    const [name = ''] = dottedName(node.expression.callee)?.split('.') ?? [];
    return names.includes(name) ? NOISE_REASONS['api-docs'] : undefined;
  });
};
