:- multifile(colour/1).

colour(Other) :-
    note(Other, never),
    fail.
