import { serveParent } from '../processes/serve-parent';
import { inferenceMethods } from './methods';

serveParent(inferenceMethods);
