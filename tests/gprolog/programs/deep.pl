% For the benchmark: makes N choice points or N environments, then calls here() in foreign.c.

:- initialization(main).
:- foreign(here).

main :-
    argument_list([Shape, Text|Files]), maplist(consult, Files), number_atom(N, Text),
    call(Shape, N), halt.

choices(0) :- !, here.
choices(N) :- Next is N - 1, choices(Next).
choices(_).

% Each choice point keeps an environment alive, whose chain must be checked too.
choices_with_environments(0) :- !, here.
choices_with_environments(N) :- leave(N), Next is N - 1, choices_with_environments(Next).

leave(_).
leave(_).

environments(0) :- !, here.
environments(N) :- Next is N - 1, environments(Next), integer(N).

% The same, but each environment is also in the present continuation.
choices_in_a_recursion(0) :- !, here.
choices_in_a_recursion(N) :- leave(N), Next is N - 1, choices_in_a_recursion(Next), integer(N).

terms(N) :- pairs(N, Pairs), here, leave(Pairs).

pairs(0, []) :- !.
pairs(N, [N-N|Pairs]) :- Next is N - 1, pairs(Next, Pairs).
