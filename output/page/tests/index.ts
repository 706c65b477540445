// All browser tests, in one process and one browser.

import "./advice";
import "./blueprint";
import "./counts";
import "./evolution";
import "./exports";
import "./failures";
import "./figures";
import "./flaky";
import "./ids";
import "./mutants";
import "./page";
import "./place";
import "./source";
import "./test-views";
import "./time";
