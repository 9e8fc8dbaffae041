import { ConfigError, type ConfigPath, type Mistake, type Schema } from '@shardloom/spi';
import { chiefFinding, wording, type Finding } from './issues.ts';
import type { Remarks } from './remarks.ts';
import { keysOf, shapeAt, shapeOf, type Shape } from './shape.ts';
import { suggest } from './spelling.ts';
import { childOf, type Tree } from './tree.ts';
import { toValue } from './values.ts';

interface Place {
  readonly file: string;
  readonly remarks: Remarks;
  readonly path: ConfigPath;
  /** Of the nearest value that exists, if this one does not. */
  readonly line: number;
}

/** A place in a file, which reads what is there and says what is wrong with it. */
export class Section {
  private constructor(
    readonly tree: Tree | undefined,
    private readonly place: Place,
  ) {}

  static root(file: string, tree: Tree, remarks: Remarks): Section {
    return new Section(tree, { file, remarks, path: [], line: tree.line });
  }

  at(...steps: ConfigPath): Section {
    let { tree } = this;
    let { line } = this.place;
    for (const step of steps) {
      tree = childOf(tree, step);
      line = tree?.line ?? line;
    }
    return new Section(tree, { ...this.place, path: [...this.place.path, ...steps], line });
  }

  get file(): string {
    return this.place.file;
  }

  /** Whether there is a value here, other than null. */
  get present(): boolean {
    return this.tree !== undefined && !(this.tree.kind === 'scalar' && this.tree.value === null);
  }

  /** A single value as it was written. */
  get text(): string | undefined {
    return this.tree?.kind === 'scalar' ? this.tree.text : undefined;
  }

  /** Whichever of several keys with one meaning is set. */
  oneOf(synonyms: readonly string[]): Section | undefined {
    const [first, ...others] = synonyms.filter((key) => this.at(key).present);
    if (first === undefined) return undefined;
    const rival = others.find((key) => this.at(key).text !== this.at(first).text);
    if (rival !== undefined) throw this.mistake([rival], `means the same as ${first}; keep one`);
    return this.at(first);
  }

  /** In the order written, which an object would not keep for keys that look like numbers. */
  keys(): string[] {
    return this.tree?.kind === 'map' ? [...this.tree.entries.keys()] : [];
  }

  items(): Section[] {
    return this.tree?.kind === 'list' ? this.tree.items.map((_, index) => this.at(index)) : [];
  }

  read<Value>(schema: Schema<Value>): Value {
    const shape = shapeOf(schema);
    const inRule = this.tree?.tag !== undefined;
    const value = this.tree && this.present ? toValue(this.tree, shape, inRule) : {};
    const result = schema['~standard'].validate(value);
    if (result instanceof Promise) {
      // zod also answers with a promise when a refinement throws.
      result.catch(() => undefined);
      throw this.mistake([], 'its schema threw an error, or is asynchronous');
    }
    if (result.issues) throw this.#explain(chiefFinding(result.issues), shape);
    return result.value;
  }

  readonly mistake: Mistake = (path, problem, unknown) => {
    const advice = unknown ? suggest(unknown.word, unknown.known, problem) : '';
    return new ConfigError(this.at(...path).#locate(problem + advice));
  };

  warn(problem: string): void {
    this.place.remarks.warn(this.#locate(problem));
  }

  /** Notes that this value, or the part of it that `detail` names, has no effect. */
  unused(detail = ''): void {
    const { file, path, remarks } = this.place;
    // Data sources tend to repeat one another's keys.
    const [top, source, ...rest] = path;
    const general = top === 'dataSources' && source !== undefined;
    const key = general ? `dataSources.*${rest.map(formatStep).join('')}` : formatPath(path);
    remarks.noteUnused(file, this.tree?.tag === undefined ? key + detail : `!${this.tree.tag}`);
  }

  /** Notes each of these keys that is set. */
  ignore(keys: readonly string[]): void {
    for (const key of this.keys()) {
      if (keys.includes(key) && this.at(key).present) this.at(key).unused();
    }
  }

  #explain(finding: Finding, shape: Shape): ConfigError {
    const { path, keys: [word] = [], values } = finding;
    if (word !== undefined) {
      const known = keysOf(path.reduce(shapeAt, shape));
      return this.mistake([...path, word], 'unknown key', { word, known });
    }
    const { tree, present } = this.at(...path);
    if (values && present && tree?.kind === 'scalar') {
      return this.mistake(path, 'unknown value', { word: tree.text, known: values.map(String) });
    }
    return this.mistake(path, wording(finding, !present));
  }

  #locate(problem: string): string {
    const { file, line, path } = this.place;
    const key = formatPath(path);
    return `${file}${line > 0 ? `:${line}` : ''}: ${key && `${key}: `}${problem}`;
  }
}

function formatPath(path: ConfigPath): string {
  return path.map(formatStep).join('').replace(/^\./, '');
}

function formatStep(step: ConfigPath[number]): string {
  // A slip such as `password=x:` makes a secret part of a key, so a key ends at the first oddity.
  return typeof step === 'number'
    ? `[${step}]`
    : `.${step.replace(/[^\p{L}\p{N}_$.-].*/su, '...')}`;
}
