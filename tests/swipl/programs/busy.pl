% Does all that changes the stacks, over and over, on stacks that stay small.
:- use_module(oracle).

colour(red). colour(green). colour(blue).

choices :- colour(A), (colour(B) ; B = none), between(1, 2, N), \+ A = B, N > 1, A == blue, !.

deep(0, []) :- !.
deep(N, [f(N, X, "text", 1.5, X)|Rest]) :- M is N - 1, deep(M, Rest), true.

reversed([], Done, Done).
reversed([X|Xs], Done, All) :- reversed(Xs, [X|Done], All).

terms :-
    deep(6, A), reversed(A, [], B), copy_term(B, C), B = C, msort(C, D), term_variables(D, _),
    \+ ground(D), Big is 7 ** 40, Term = t(Big, D), setarg(1, Term, g(_)), nb_setarg(2, Term, A),
    term_hash(Term, _), \+ \+ numbervars(Term, 0, _), format(atom(_), "~q", [Term]),
    put_dict(k, _{a:1}, Term, _), b_setval(kept, Term), length(_, 5).

thrower(0) :- colour(_), throw(ball(f(_))).
thrower(N) :- M is N - 1, colour(_), thrower(M), true.

exceptions :-
    catch(setup_call_cleanup(true, thrower(2), colour(_)), ball(_), true),
    catch(atom_length(_, _), _, true),
    setup_call_cleanup(true, colour(_), true), !.

:- dynamic fact/2.
database :-
    forall(colour(C), assertz((fact(C, X) :- X = f(_)))),
    findall(C-X, fact(C, X), _), once(retract((fact(_, _) :- _))), retractall(fact(_, _)).

matches([], _) => true.
matches([X|Xs], Y), X \== Y => matches(Xs, Y).

control :-
    Goal = (colour(X), X == green -> true ; fail), call(Goal), through_c(colour(_)),
    freeze(F, colour(F)), dif(F, red), F = green, matches([a, b], c),
    reset((shift(1), colour(_)), _, Continuation), call(Continuation), !.

:- table reach/1.
reach(1).
reach(N) :- reach(M), M < 3, N is M + 1.

tables :- abolish_all_tables, forall(reach(_), true).

collection :- deep(8, Kept), colour(_), deep(8, _), garbage_collect, length(Kept, _), !.

shifts :- \+ \+ (colour(_), deep(1500, _)), garbage_collect, trim_stacks.

engines :- engine_create(X, colour(X), E), engine_next(E, _), engine_next(E, _), engine_destroy(E).

threads :- thread_create(choices, Thread), thread_join(Thread).

debugging :- setup_call_cleanup(debug, (choices, exceptions), nodebug).

overflow :- thread_create(catch(deep(-1, _), _, true), T, [stack_limit(200000)]), thread_join(T).

forever(Parts) :- maplist(once, Parts), garbage_collect, here(ready), repeat, maplist(once, Parts), fail.
