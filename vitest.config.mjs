export default {
  test: {
    include: ['test/**/*.test.{ts,mjs}'],
    exclude: ['**/node_modules/**', '**/fixtures/**', 'test/programs/cases/**'],
    // Most tests start real processes, on machines with few cores, and some first install a runner.
    testTimeout: 300_000,
    hookTimeout: 600_000,
    maxWorkers: 2,
  },
};
