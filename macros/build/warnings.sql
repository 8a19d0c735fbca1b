-- How a check's sentence about its evidence ends: with what to do or, if nothing was found, with chance.
create macro advice(is_found, words) as if(is_found, '. ' || words, ', which chance can explain.');
