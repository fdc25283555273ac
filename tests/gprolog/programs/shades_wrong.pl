% Runs shades.pl. Then nothing catches an inline error, nor a ball that fits no catcher.

:- initialization(main).
:- initialization(wrong).
:- initialization(unfit).

wrong :- area(rect(3, wide), _), note(1, 2).

unfit :- once(catch(true, _, true)), catch(risky(pair(1, 2)), pair(Same, Same), true).
