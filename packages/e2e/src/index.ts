export { deploy, pgbenchRules, type Deployment } from './deployment.ts';
