import type { ReportComparison } from '../src/report/page/model';
import type { PathAddress } from '../src/report/page/protocol';
import { fill, h } from './dom';
import { type Focus, focusOnLine, focusOnPath, focusOnUnit } from './function/focus';
import { FunctionView } from './function/view';
import { header } from './header';
import { editor } from './host';
import { link } from './parts/controls';
import { Tabs } from './parts/tabs';
import { addressOf, keyOf, type Report } from './report';
import type { Section, SectionContext } from './section';
import { PROFILE_SECTIONS, SOURCE_SECTIONS } from './sections';
import { DivergencesSection } from './views/divergences';

const FUNCTION = 'function';

/** The header, the tabs, and the ways between them. */
export class Page {
  private readonly tabs: Tabs;
  private readonly divergences: DivergencesSection;
  private readonly views: FunctionView[] = [];
  private readonly opened: FunctionView;
  private cameFrom?: { section: string; element: Element | null };

  /** `earlier` is the page that this one replaces; what was open there stays open. */
  constructor(
    root: HTMLElement,
    private readonly report: Report,
    section?: string,
    earlier?: Page,
  ) {
    const { model } = report;
    const context: SectionContext = {
      report,
      details: model.details,
      placeLink: (place) => this.placeLink(place),
      open: (focus) => this.open(focus),
      functionView: () => this.addView(),
    };
    this.opened = this.addView();
    this.divergences = new DivergencesSection(context);

    const sections = [
      ...SOURCE_SECTIONS.map((make) => make(context)),
      report.hasCoverage && model.comparison ? this.divergences : undefined,
      ...(report.hasCoverage ? PROFILE_SECTIONS.map((make) => make(context)) : []),
    ].filter((each) => each !== undefined);

    this.tabs = new Tabs([...sections, this.functionSection()], (id) => editor?.setState({ section: id }));
    this.tabs.setHidden(FUNCTION, true);
    document.title = `${model.name} · Path Spectra`;
    fill(root, header(report), this.tabs.list, this.tabs.panels);
    if (sections.length === 0) {
      fill(this.tabs.panels, h('p.empty', {}, 'This profile holds no source files, or no inputs.'));
      return;
    }

    const isSameProfile = !earlier || earlier.report.model.name === model.name;
    const usual = firstSection(sections[0].id, model.comparison);
    this.tabs.show(isSameProfile && sections.some(({ id }) => id === section) ? section! : usual);
    if (earlier && isSameProfile) this.restore(earlier);
  }

  showSection(id: string): void {
    this.tabs.show(id);
  }

  showPath(path: PathAddress): void {
    const id = this.report.idOf(path);
    if (id === undefined) return;
    const finding = this.report.model.comparison?.divergences.find(({ pathIds }) => pathIds.includes(id));
    if (!finding) return this.open(focusOnPath(this.report, id), { takeFocus: false });
    this.tabs.show(this.divergences.id);
    this.divergences.choose(finding);
  }

  /** Marks the cursor's place in the view that is showing, after turning to its function where a tab can. */
  followCursor(file: number, offset: number): void {
    if (file >= this.report.model.files.length) return;
    const address = this.report.unitAt(file, offset);
    const view = this.views.find(({ element }) => element.checkVisibility());
    if (!view) return;
    if (!view.shows(address) && view === this.opened) view.show(focusOnUnit(this.report, address));
    if (!view.shows(address) && this.tabs.current === this.divergences.id) {
      const findings = this.report.model.comparison!.divergences;
      const finding = findings.find((each) => keyOf(addressOf(each)) === keyOf(address));
      if (finding) this.divergences.choose(finding);
    }
    if (view.shows(address)) view.markOffset(offset);
  }

  private addView(): FunctionView {
    const view = new FunctionView(this.report);
    this.views.push(view);
    return view;
  }

  private open(focus: Focus, { takeFocus = true } = {}): void {
    const { current } = this.tabs;
    if (current !== FUNCTION) this.cameFrom = { section: current, element: document.activeElement };
    this.tabs.setHidden(FUNCTION, false);
    this.tabs.show(FUNCTION);
    this.opened.show(focus);
    if (!takeFocus) return;
    this.opened.element.focus({ preventScroll: true });
    this.opened.showInEditor();
  }

  private functionSection(): Section {
    const goBack = (): void => {
      this.tabs.show(this.cameFrom!.section);
      (this.cameFrom!.element as HTMLElement | null)?.focus();
    };
    return {
      id: FUNCTION,
      title: 'Function',
      render: (container) => {
        container.addEventListener('keydown', ({ key }) => key === 'Escape' && goBack());
        fill(container, h('p.back', {}, link('← Back', goBack)), this.opened.element);
      },
    };
  }

  private placeLink({ file, line }: { file: string; line: number }): HTMLElement {
    const index = this.report.model.files.indexOf(file);
    const text = `${file}:${line}`;
    return index < 0
      ? h('span', {}, text)
      : link(text, () => this.open(focusOnLine(this.report, index, line)));
  }

  /** Indexes differ from one profile to the next, so things are found again by name. */
  private restore({ tabs, opened, divergences, report }: Page): void {
    const { coverage, comparison } = this.report.model;
    const was = divergences.chosen;
    const finding = comparison?.divergences.find(
      ({ file, line, function: name }) => file === was?.file && line === was.line && name === was.function,
    );
    if (finding && this.tabs.current === this.divergences.id) this.divergences.choose(finding);

    const open = tabs.current === FUNCTION ? report.figures(opened.focus!) : undefined;
    const [same] = coverage.functions
      .filter(({ file, name }) => file === open?.file && name === open.name)
      .sort((a, b) => Math.abs(a.line - open!.line) - Math.abs(b.line - open!.line));
    if (same) this.open(focusOnUnit(this.report, addressOf(same)), { takeFocus: false });
  }
}

function firstSection(leftmost: string, comparison: ReportComparison | undefined): string {
  if (leftmost === 'spectra') return 'coverage';
  // Without divergences, their tab says that there are none.
  const hasBoth = comparison && comparison.divergences.length > 0 && comparison.suspects.length > 0;
  return leftmost === 'divergences' && hasBoth ? comparison.startWith : leftmost;
}
