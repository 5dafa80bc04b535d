"""From a sentence to what is wrong with it: spelling, grammar and comma splices."""
