export { isConfigFile, parseConfig, type Configuration } from './configuration.ts';
export { readDocument, yamlOf } from './document.ts';
export { loadConfig, loadDatabase } from './load.ts';
export { variablesOf, withVariables } from './variables.ts';
export type { Props, TlsConfig } from './props.ts';
