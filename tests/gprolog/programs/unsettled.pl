% Each scenario passes through states in which the engine's data is incomplete, between two stops.

:- initialization(main).
:- foreign(here).
:- foreign(bare_query(+term)).

main :- argument_list([Name]), scenario(Name), here, halt.

scenario(trail) :-
    T = t(_), functor(U, u, 1), fd_domain(V, 1, 9), here,
    ( U = u(bound), setarg(1, T, 1), g_assignb(g, 1), V #> 3, fail ; keep(T-U-V) ).
scenario(failed_query) :- here, \+ attempt(one, two).
scenario(error) :- here, catch(increment(a), _, true), keep(_).
scenario(predicates) :-
    here, between(1, 5000, N), number_atom(N, Name), assertz(Name), N = 5000.

attempt(A, B) :- bare_query(hopeless), keep(A-B).
% Its environment is smaller than its caller's.
hopeless :- keep(1), keep(2), fail.
increment(X) :- Y is X + 1, keep(Y), keep(X).
keep(_).
