import { bind } from '@shardloom/binder';
import { catalogStage } from '@shardloom/catalog';
import { openExecutor } from '@shardloom/executor';
import { merge } from '@shardloom/merger';
import { ParseError, sqlParser } from '@shardloom/parser';
import { fill, plan } from '@shardloom/planner';
import { compileTemplate } from '@shardloom/rewriter';
import { compileRoute } from '@shardloom/router';
import { SqlError } from '@shardloom/spi';

const postgresql = sqlParser('postgresql');

/** Clients are sent only a `SqlError` as it is. */
function parse(sql) {
  try {
    return postgresql.parse(sql);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    throw new SqlError({ code: '42601', message: error.message, offset: error.offset });
  }
}

const parser = { ...postgresql, parse };

/** With no `federate`, what the shards cannot finish is refused. With no `mount`, there are no files. */
export const stages = {
  parser: () => parser,
  bind,
  fill,
  route: compileRoute,
  plan,
  rewrite: compileTemplate,
  openExecutor,
  merge,
  catalog: catalogStage,
};
