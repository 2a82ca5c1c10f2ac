#!/usr/bin/env node
// Node compiles this file afresh each time, while the rest comes from a code cache.
import { loadBundle } from '../common/load-bundle';

loadBundle('program.cjs');
