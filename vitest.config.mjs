export default {
  test: {
    include: ['test/**/*.test.{ts,mjs}'],
    exclude: ['**/node_modules/**', '**/fixtures/**', 'test/programs/cases/**'],
    // Most tests start real processes, on machines with few cores.
    testTimeout: 120_000,
    hookTimeout: 600_000,
    maxWorkers: 2,
  },
};
