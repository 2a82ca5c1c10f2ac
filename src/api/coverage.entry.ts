/** The part of the library that follows every test run. Alone, it loads in a fraction of the time. */
export * from './coverage';
export { Store } from '../profile/store';
export { prepareReports } from '../report/coverage/ahead';
