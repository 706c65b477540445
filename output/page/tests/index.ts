// All browser tests, in one process and one browser.

import "./advice";
import "./blueprint";
import "./counts";
import "./evolution";
import "./figures";
import "./ids";
import "./page";
import "./place";
import "./source";
import "./test-views";
