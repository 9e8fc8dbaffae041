import type { SqlMode } from '@shardloom/ast';
import { bind } from '@shardloom/binder';
import broadcast from '@shardloom/broadcast';
import { catalogStage } from '@shardloom/catalog';
import distsql from '@shardloom/distsql';
import duckdb from '@shardloom/duckdb';
import encrypt from '@shardloom/encrypt';
import etcd from '@shardloom/etcd';
import { openExecutor } from '@shardloom/executor';
import { federate } from '@shardloom/federation';
import files from '@shardloom/files';
import mask from '@shardloom/mask';
import { merge } from '@shardloom/merger';
import { ParseError, sqlParser } from '@shardloom/parser';
import mysql from '@shardloom/mysql';
import pglite from '@shardloom/pglite';
import { fill, plan } from '@shardloom/planner';
import postgresql from '@shardloom/postgresql';
import readwriteSplitting from '@shardloom/readwrite-splitting';
import { compileTemplate } from '@shardloom/rewriter';
import { compileRoute } from '@shardloom/router';
import shadow from '@shardloom/shadow';
import sharding from '@shardloom/sharding';
import single from '@shardloom/single';
import { mount } from '@shardloom/sources';
import type { Plugin, SqlParser, Stages } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import telemetry from '@shardloom/telemetry';
import transaction from '@shardloom/transaction';

export const standardPlugins: readonly Plugin[] = [
  postgresql,
  mysql,
  pglite,
  sharding,
  broadcast,
  single,
  encrypt,
  mask,
  readwriteSplitting,
  shadow,
  distsql,
  etcd,
  files,
  duckdb,
  transaction,
  telemetry,
];

export const standardStages: Stages = {
  parser: parserFor,
  bind,
  fill,
  route: compileRoute,
  plan,
  federate,
  mount,
  rewrite: compileTemplate,
  openExecutor,
  merge,
  catalog: catalogStage,
};

/** The parser stands alone and knows nothing of SQLSTATEs. */
function parserFor(dialect: string, mode?: SqlMode): SqlParser {
  const parser = sqlParser(dialect as Parameters<typeof sqlParser>[0], mode);
  return {
    ...parser,
    parse(sql) {
      try {
        return parser.parse(sql);
      } catch (error) {
        if (!(error instanceof ParseError)) throw error;
        const { reason, message, offset } = error;
        throw new SqlError({ code: reason === 'limit' ? '54001' : '42601', message, offset });
      }
    },
  };
}
