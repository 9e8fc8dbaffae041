import { parseConfig } from '@shardloom/config';
import { createKernel } from '@shardloom/kernel';
import type { RouteStep, Stages, Template, Values } from '@shardloom/spi';
import { drain, noSettings, required } from '@shardloom/spi';
import type { Endpoint } from '@shardloom/testkit';
import { standardPlugins, standardStages } from 'shardloom';
import { filesFor } from './configuration.ts';

interface Execution {
  readonly sql: string;
  readonly route: RouteStep;
  readonly template: Template;
  readonly values: Values;
}

/**
 * Runs point queries on a real kernel, and keeps the cached plan's steps with each query's values.
 * The function that it gives repeats that work alone, since a timer costs about as much as a step.
 */
export async function recordQueries(
  shards: readonly Endpoint[],
  rules: string,
  queries: readonly string[],
): Promise<() => void> {
  let route: RouteStep | undefined;
  let rendered: Pick<Execution, 'template' | 'values'> | undefined;
  const stages: Stages = {
    ...standardStages,
    route: (...args) => (route = standardStages.route(...args)),
    rewrite(...args) {
      const template = standardStages.rewrite(...args);
      return (unit, ordinal, values) => {
        rendered = { template, values };
        return template(unit, ordinal, values);
      };
    },
  };

  const { databases, users, props } = parseConfig(filesFor(shards, rules), '.');
  const kernel = await createKernel({
    plugins: standardPlugins,
    stages,
    databases,
    props,
    logger: console,
  });
  const executions: Execution[] = [];
  try {
    const user = required(users[0], 'a user');
    const session = await kernel.openSession({
      database: 'shop',
      user,
      settings: noSettings,
      onNotice: console.warn,
    });
    for (const sql of queries) {
      const outcome = await session.execute(session.first(sql).statement, { more: false });
      if (outcome.kind !== 'result' || (await drain(outcome.stream)).rows !== 1)
        throw new Error(`expected one row from ${sql}`);
      await session.endBatch();
      executions.push({
        sql,
        route: required(route, 'a route'),
        ...required(rendered, 'a template'),
      });
    }
    await session.close();
  } finally {
    await kernel.close();
  }

  const parser = stages.parser('postgresql');
  return () => {
    for (const { sql, route, template, values } of executions) {
      parser.fingerprint(sql);
      const units = route([], values);
      if (units.length !== 1) throw new Error(`${sql} went to ${units.length} tables`);
      for (const unit of units) template(unit, 0, values);
    }
  };
}
