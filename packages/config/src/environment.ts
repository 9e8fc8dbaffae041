import { ConfigError, type ConfigPath } from '@shardloom/spi';
import type { ScalarTree, Tree } from './tree.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

/** `$${NAME::default}` and `${env:NAME}`, neither of which is a valid inline expression. */
const anywhere =
  /\$\$\{(?<name>[A-Za-z_][\w.-]*)::(?<fallback>[^}]*)\}|\$\{env:(?<marked>[^}]+)\}/g;
/** `${NAME}` is a valid one, so it counts only in keys that never hold an expression. */
const inLogins = new RegExp(`${anywhere.source}|\\$?\\$\\{(?<bare>[A-Z_][A-Z0-9_]*)\\}`, 'g');
const loginKeys = ['url', 'jdbcUrl', 'standardJdbcUrl', 'username', 'password'];

/** Works on values that are already parsed, so that nothing in a variable is read as YAML. */
export function fillPlaceholders(file: string, root: Tree, environment: Environment): Tree {
  function fill(tree: Tree, path: ConfigPath): Tree {
    switch (tree.kind) {
      case 'scalar':
        return fillScalar(tree, isLogin(path) ? inLogins : anywhere);
      case 'list':
        return { ...tree, items: tree.items.map((item, index) => fill(item, [...path, index])) };
      case 'map': {
        const entries = [...tree.entries].map(
          ([k, child]) => [k, fill(child, [...path, k])] as const,
        );
        return { ...tree, entries: new Map(entries) };
      }
    }
  }

  function fillScalar(scalar: ScalarTree, placeholder: RegExp): ScalarTree {
    const text = scalar.text.replace(placeholder, (...match: unknown[]) => {
      const { name, fallback, marked, bare } = match.at(-1) as Environment;
      const variable = name ?? marked ?? bare ?? '';
      const value = Object.hasOwn(environment, variable) ? environment[variable] : undefined;
      const found = value ?? fallback;
      if (found !== undefined) return found;
      const place = scalar.line > 0 ? `${file}:${scalar.line}` : file;
      throw new ConfigError(`${place}: the environment variable ${variable} is not set`);
    });
    // An empty result counts as no value, so that a blank variable cannot open an account to all.
    return text === scalar.text ? scalar : { ...scalar, text, value: text || null };
  }

  return fill(root, []);
}

function isLogin(path: ConfigPath): boolean {
  const [top, , sourceKey] = path;
  if (top === 'dataSources') return path.length === 3 && loginKeys.includes(String(sourceKey));
  // The older form has the password inside the user's one line.
  return /^(authority|rules\/\d+)\/users\/\d+(\/password)?$/.test(path.join('/'));
}
