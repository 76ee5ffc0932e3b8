/** Reads `--model`, `--model-url` and the environment: which API, at what address, with which key. */

import { usageError } from '../../core/errors.ts';
import { anthropic } from './anthropic.ts';
import { google } from './google.ts';
import { ollama, ollamaAddress } from './ollama.ts';
import { compatible, openai } from './openai.ts';
import type { Vendor } from './vendor.ts';

const VENDORS = new Map(Object.entries({ anthropic, openai, google, ollama }));
/** The key for whatever `--model-url` names. */
const OWN_KEY = 'TESTBITE_MODEL_API_KEY';
/** The key for whatever model is chosen. Unlike a vendor's variable, the project's tests never get it. */
const ANY_KEY = 'TESTBITE_API_KEY';

export interface Endpoint {
  vendor: Vendor;
  /** What stands before the slash in `--model`, if it is a vendor. */
  vendorId?: string;
  /** As the server knows the model. */
  name: string;
  /** As the user knows it. */
  label: string;
  /** The base of the API. It may hold a password and a query. */
  url: URL;
  /** The address, fit to print. */
  where: string;
  key?: string;
  keyRemedy: string;
  nameRemedy: string;
}

interface Choice {
  model?: string;
  modelUrl?: string;
  /** Needs no key. */
  dryRun?: boolean;
}

export function endpointOf({ model, modelUrl, dryRun }: Choice, env: NodeJS.ProcessEnv): Endpoint {
  const [prefix = '', ...rest] = model?.split('/') ?? [];
  const vendorId = VENDORS.has(prefix) ? prefix : undefined;
  const vendor = VENDORS.get(prefix) ?? compatible;
  const name = vendorId ? rest.join('/') : (model ?? 'default');
  if (name.trim() === '' || (!vendorId && modelUrl === undefined)) {
    throw usageError(
      `--model got "${model}", which is not a vendor and a model's name.`,
      'Give anthropic/NAME, openai/NAME, google/NAME, ollama/NAME or agent. For any other server, add --model-url.',
    );
  }

  const moved = modelUrl ?? (env[vendor.home!.variable]?.trim() || undefined);
  const source = modelUrl === undefined ? vendor.home!.variable : '--model-url';
  const address = moved ?? vendor.home!.url;
  const url = urlOf(vendor === ollama ? ollamaAddress(address) : address, source);
  url.pathname = vendor.basePath(url.pathname.replace(/\/+$/, ''));

  // A vendor's key is not offered to a server that merely speaks its format, unless `--model` names the vendor.
  const variables = [ANY_KEY, ...(modelUrl === undefined ? [] : [OWN_KEY]), ...vendor.keys];
  const variable = variables.find((one) => env[one]?.trim());
  const key = variable && env[variable]!.trim();
  const wanted = (vendor.keys.length > 0 ? vendor.keys.slice(0, 2) : variables.slice(-1)).join(' or ');
  if (key && /[^!-~]/.test(key)) {
    throw usageError(`${variable} holds a space, or another character that no key has.`, 'Set it to the key alone.');
  }
  if (!key && moved === undefined && vendor.keys.length > 0 && !dryRun) {
    throw usageError(
      `${model} needs a key, and none is set.`,
      `Set ${wanted}, or use --model agent, which needs none.`,
    );
  }

  const pull = vendor === ollama ? ` \`ollama pull ${name}\` fetches the model.` : '';
  return {
    vendor,
    vendorId,
    name,
    label: model ?? url.host,
    url,
    where: url.origin,
    key,
    keyRemedy: variable
      ? `Check the key in ${variable}, and that it may use this model.`
      : `No key was sent. Set ${wanted}.`,
    nameRemedy: `Check the model's name${moved === undefined ? '' : `, and the address in ${source}`}.${pull}`,
  };
}

/** The message leaves the address out, since it may hold a password. */
function urlOf(address: string, source: string): URL {
  if (/^https?:\/\//i.test(address) && URL.canParse(address)) return new URL(address);
  throw usageError(
    `${source} is not an address that starts with http:// or https://.`,
    'For example: http://localhost:8080/v1',
  );
}
