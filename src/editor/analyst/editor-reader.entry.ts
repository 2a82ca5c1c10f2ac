import { Reader } from './reader';
import { serve } from './serve';

serve(new Reader());
