import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Context, ReportNode } from 'istanbul-lib-report';
import baseStyle from 'istanbul-reports/lib/html/assets/base.css' with { type: 'bytes' };
import navigation from 'istanbul-reports/lib/html/assets/block-navigation.js' with { type: 'bytes' };
import favicon from 'istanbul-reports/lib/html/assets/favicon.png' with { type: 'bytes' };
import arrows from 'istanbul-reports/lib/html/assets/sort-arrow-sprite.png' with { type: 'bytes' };
import sorter from 'istanbul-reports/lib/html/assets/sorter.js' with { type: 'bytes' };
import prettifyStyle from 'istanbul-reports/lib/html/assets/vendor/prettify.css' with { type: 'bytes' };
import prettify from 'istanbul-reports/lib/html/assets/vendor/prettify.js' with { type: 'bytes' };
import HtmlReport from 'istanbul-reports/lib/html/index.js';
import { escapeMarkup } from './markup';

const ASSETS = {
  'base.css': baseStyle,
  'block-navigation.js': navigation,
  'favicon.png': favicon,
  'sort-arrow-sprite.png': arrows,
  'sorter.js': sorter,
  'prettify.css': prettifyStyle,
  'prettify.js': prettify,
};

/** Istanbul's HTML report, with its assets from the bundle and with file names that stay text. */
export class BundledHtmlReport extends HtmlReport {
  declare subdir: string;
  declare linkMapper: { relativePath(from: ReportNode, to: ReportNode): string };

  onStart(_root: ReportNode, context: Context): void {
    const dir = join(context.dir, this.subdir);
    mkdirSync(dir, { recursive: true });
    for (const [name, bytes] of Object.entries(ASSETS)) {
      const header = Buffer.from(name.endsWith('.js') ? '/* eslint-disable */\n' : '');
      writeFileSync(join(dir, name), Buffer.concat([header, bytes]));
    }
  }

  getBreadcrumbHtml(node: ReportNode): string {
    const nameOf = (each: ReportNode): string =>
      escapeMarkup((each.parent && each.getRelativeName()) || 'All files');
    const crumbs = [nameOf(node)];
    for (let above = node.parent; above; above = above.parent) {
      const target = this.linkMapper.relativePath(node, above);
      crumbs.unshift(`<a href="${escapeMarkup(target)}">${nameOf(above)}</a>`);
    }
    return crumbs.join(' / ');
  }
}
