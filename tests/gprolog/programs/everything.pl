% Stops with every kind of frame, choice point, trail entry and term in view.

:- foreign(here).
:- foreign(count_to(+integer, -integer), [choice_size(2)]).
:- foreign(query(+term)).
:- dynamic(colour/1).
:- initialization((argument_list([File]), consult(File), main, halt)).

colour(red).
colour(N) :- N = 2.

main :-
    fd_domain(V, [1, 3, 4, 9]), functor(T, t, 1), pick(X), T = t('A b'), setarg(1, T, -X + 1.5),
    g_assignb(g, 1), V #> 1, colour(_), clause(colour(_), _), between(1, 2, _), count_to(3, _),
    catch(query(call(outer(7))), _, true), keep([V, T, {X}, '$VAR'(1)|_]), keep(V).

% consulted.pl calls this.
probe(Name) :- pick(X), here, keep(Name-X).

pick(a).
pick(b).
keep(_).
