export { serve, type ServeOptions, type Server } from './serve.ts';
export { standardPlugins, standardStages } from './standard.ts';
