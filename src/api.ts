/** The library, and the one door through which the command line and the editor reach the engine. */
export * from './api/profile';
export * from './api/run';
export * from './api/inputs';
export * from './api/coverage';
export * from './api/compare';
export * from './api/report';
export * from './api/impact';
export * from './api/sir';
export * from './api/axioms';
export * from './api/soak';
export * from './api/shared';
export * from './api/merge';
export * from './api/import';
export * from './api/instrument';
export * from './api/store';
