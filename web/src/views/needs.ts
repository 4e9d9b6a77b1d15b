// What a view shows while the model is not ready for it.
import type { Studio } from '../studio';
import { note, primary, section } from '../ui/controls';
import type { View } from './view';

export const needsRig = (studio: Studio, purpose: string): View => ({
  panel: [
    section('No rig yet', note(`The model needs a skeleton before you can ${purpose}.`)),
    primary('Go to Rig', () => void studio.open('rig')),
  ],
});
