export * from './embed.ts';
export { open } from './library/open.ts';
export { serve, type ServeOptions, type Server } from './serve.ts';
export { standardPlugins, standardStages } from './standard.ts';
