type Named<Value> = Readonly<Record<string, Value>>;
type Scalar = string | number | boolean;

/** An algorithm, a key generator or an auditor. */
export interface Definition {
  readonly type: string;
  readonly props?: Named<Scalar | readonly Scalar[]>;
}

type Strategy =
  | {
      readonly standard: {
        readonly shardingColumn?: string;
        readonly shardingAlgorithmName: string;
      };
    }
  | {
      readonly complex: {
        readonly shardingColumns: string;
        readonly shardingAlgorithmName: string;
      };
    }
  | { readonly hint: { readonly shardingAlgorithmName: string } }
  | { readonly none: null };

interface KeyStrategy {
  readonly column?: string;
  readonly keyGeneratorName?: string;
}

interface AuditStrategy {
  readonly auditorNames: readonly string[];
  readonly allowHintDisable?: boolean;
}

interface AnyTable {
  readonly keyGenerateStrategy?: KeyStrategy;
  readonly auditStrategy?: AuditStrategy;
}

interface Table extends AnyTable {
  readonly actualDataNodes?: string;
  readonly databaseStrategy?: Strategy;
  readonly tableStrategy?: Strategy;
}

interface AutoTable extends AnyTable {
  readonly actualDataSources?: string;
  readonly shardingStrategy: Strategy;
}

export interface ShardingRule {
  readonly tables?: Named<Table>;
  readonly autoTables?: Named<AutoTable>;
  readonly bindingTables?: readonly string[];
  readonly defaultDatabaseStrategy?: Strategy;
  readonly defaultTableStrategy?: Strategy;
  readonly defaultShardingColumn?: string;
  readonly defaultKeyGenerateStrategy?: KeyStrategy;
  readonly defaultAuditStrategy?: AuditStrategy;
  readonly shardingAlgorithms?: Named<Definition>;
  readonly keyGenerators?: Named<Definition>;
  readonly auditors?: Named<Definition>;
}

/** Each rule under its tag, without the `!`. Its plugin checks it, as it does the YAML. */
export interface Rules {
  readonly SHARDING?: ShardingRule;
  readonly BROADCAST?: { readonly tables: readonly string[] };
  readonly SINGLE?: { readonly tables?: readonly string[]; readonly defaultDataSource?: string };
  readonly [tag: string]: object | undefined;
}
