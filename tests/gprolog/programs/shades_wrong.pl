% Exceptions that nothing catches: one from an inline built-in, and one that no catcher fits.

:- initialization(wrong).
:- initialization(unfit).

wrong :- area(rect(3, wide), _), note(1, 2).

unfit :- once(catch(true, _, true)), catch(risky(pair(1, 2)), pair(Same, Same), true).
