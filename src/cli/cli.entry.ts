#!/usr/bin/env node
import { loadBundle } from '../common/load-bundle';
import { useCodeCaches } from './code-cache';

useCodeCaches();
loadBundle('program.cjs');
