// All browser tests, in one process and one browser.

import "./advice";
import "./blueprint";
import "./evolution";
import "./page";
import "./source";
import "./test-views";
