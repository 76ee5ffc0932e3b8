/** Every filter. The first that has a reason gives it. */

import { disableComments } from './disable-comments.ts';
import type { Filter } from './filter.ts';
import { ignoredOperators } from './ignored-operators.ts';
import { ignoredCallees, logging } from './logging.ts';
import { styling } from './styling.ts';

export const filters: Filter[] = [disableComments, ignoredOperators, ignoredCallees, logging, styling];
