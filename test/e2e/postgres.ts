/** A database of its own for each test, on the PostgreSQL server that TESTBITE_TEST_POSTGRES names. */

import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { onTestFinished, type TestContext } from 'vitest';
import { need, packagesOf } from './project.ts';

const SERVER = process.env.TESTBITE_TEST_POSTGRES;

export interface Database {
  name: string;
  url: string;
  query(sql: string): Promise<Record<string, unknown>[]>;
}

export async function database(context: TestContext, schema = ''): Promise<Database> {
  const remedy = 'This needs PostgreSQL: start a server, and set TESTBITE_TEST_POSTGRES to the URL of a superuser.';
  need(context, SERVER !== undefined, remedy);
  const name = `bite_${randomUUID().replaceAll('-', '')}`;
  const url = new URL(name, SERVER).href;
  await query(SERVER!, `create database ${name}`);
  onTestFinished(async () => {
    await query(SERVER!, `drop database ${name} with (force)`);
  });
  await query(url, schema);
  return { name, url, query: (sql) => query(url, sql) };
}

async function query(url: string, sql: string): Promise<Record<string, unknown>[]> {
  const { Client } = createRequire(join(packagesOf('postgres'), '../package.json'))('pg');
  const client = new Client(url);
  await client.connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}
