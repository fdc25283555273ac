% probe(Name) prints GNU Prolog's own view of its choice points, then calls here() in foreign.c.

:- foreign(here).

probe(Name) :-
    '$get_current_B'(B),
    \+ \+ ( format('probe\t~w~n', [Name]), show_choices(B) ),
    here.

% The oldest choice point is 8 words long, and no predicate's.
show_choices(8) :- !.
show_choices(B) :-
    '$choice_point_info'(B, Name0, Arity0, Older),
    (   '$call_c_test'('Pl_Scan_Choice_Point_Info_3'(B, Name, Arity)) -> Count = 0
    ;   Name = Name0, Arity = Arity0, Count = Arity
    ),
    format('choice\t~d\t~q/~d', [B, Name, Arity]),
    show_arguments(1, Count, B),
    nl,
    show_choices(Older).

show_arguments(I, Count, _) :- I > Count, !.
show_arguments(I, Count, B) :-
    '$choice_point_arg'(B, I, Argument),
    format('\t~q', [Argument]),
    Next is I + 1,
    show_arguments(Next, Count, B).
