export { Launch } from '../inputs/command/launch';
