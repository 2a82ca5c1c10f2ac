/** The packaged extension in one real VS Code. The scenes share its window, and run in this order. */
import { afterEach, beforeAll, describe } from 'vitest';
import { debugging } from './scenes/debugging';
import { exchange } from './scenes/exchange';
import { gettingInputsIn } from './scenes/getting-inputs-in';
import { changeImpact } from './scenes/impact';
import { inTheSource } from './scenes/in-the-source';
import { mainJob } from './scenes/main-job';
import { otherSources } from './scenes/other-sources';
import { profilesFromElsewhere } from './scenes/profiles-from-elsewhere';
import { runs } from './scenes/runs';
import { trust } from './scenes/trust';
import { keepScreenshot, openStage, stage } from './stage';

beforeAll(openStage);

afterEach(async ({ task }) => {
  if (task.result?.state === 'fail') await keepScreenshot(task.name);
  // Or a hover would stay, over what the next test clicks.
  await stage.code.page.mouse.move(200, 5);
  await stage.code.page.keyboard.press('Escape');
});

describe('workspace trust', trust);
describe('the main job', mainJob);
describe('in the source', inTheSource);
describe('getting inputs in', gettingInputsIn);
describe('debugging', debugging);
describe('reports and coverage as files', exchange);
describe('profiles from elsewhere', profilesFromElsewhere);
describe('other sources of inputs', otherSources);
describe('change impact', changeImpact);
describe('runs', runs);
