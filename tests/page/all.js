// One process, so that the tests share a browser. tools/steps/page runs it.
import "./agreement.js";
import "./behaviour.js";
