/** Every filter. The first that has a reason gives it. */

import { apiDocs } from './api-docs.ts';
import { capacityHint } from './capacity-hint.ts';
import { comparatorSize } from './comparator-size.ts';
import { constantDependencies } from './constant-dependencies.ts';
import { disableComments } from './disable-comments.ts';
import { exhaustivenessCheck } from './exhaustiveness-check.ts';
import type { Filter } from './filter.ts';
import { helpText } from './help-text.ts';
import { ignoredOperators } from './ignored-operators.ts';
import { ignoredCallees, logging } from './logging.ts';
import { metadata } from './metadata.ts';
import { prototypeRepair } from './prototype-repair.ts';
import { stackTrace } from './stack-trace.ts';
import { styling } from './styling.ts';
import { waitLength } from './wait-length.ts';

export const filters: Filter[] = [
  disableComments,
  ignoredOperators,
  ignoredCallees,
  logging,
  styling,
  apiDocs,
  capacityHint,
  comparatorSize,
  constantDependencies,
  exhaustivenessCheck,
  helpText,
  metadata,
  prototypeRepair,
  stackTrace,
  waitLength,
];
