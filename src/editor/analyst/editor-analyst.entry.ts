import { Analyst } from './analyst';
import { serve } from './serve';

serve(new Analyst());
