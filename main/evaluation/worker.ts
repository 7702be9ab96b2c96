import { serveParent } from '../processes/serve-parent';
import { measureFiles } from './evaluation';

serveParent({ measureFiles });
