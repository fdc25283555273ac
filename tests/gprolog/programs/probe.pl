% probe(Name) prints GNU Prolog's own view of its choice points, then calls stop() in foreign.c.

:- foreign(stop).

probe(Name) :-
    '$get_current_B'(B),
    \+ \+ ( format('probe\t~w~n', [Name]), show_choices(B) ),
    stop.

% The oldest choice point is 8 words long, and no predicate's.
show_choices(8) :- !.
show_choices(B) :-
    '$choice_point_info'(B, Name0, Arity0, Older),
    (   '$scan_choice_point_info'(B, Name, Arity) -> Count = 0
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
