% `tours NAME` loads tours.wbc, and then backtracks through all of one tour.

:- initialization(main).
:- foreign(here).
:- foreign(count_to(+integer, -integer), [choice_size(1)]).
:- foreign(query(+term, +integer)).
:- foreign(all_solutions(+term)).
:- dynamic(colour/1).
:- dynamic('odd fact'/1).

main :- argument_list([Name]), argument_value(0, Self), load(Self), start, exhaust(Name), finished, halt.

start.
finished.

exhaust(Name) :- tour(Name), here, fail.
exhaust(_) :- here.

tour(arities) :- none, here.
tour(arities) :- one(_).
tour(arities) :- two(_, _).
tour(arities) :- three(_, _, _).
tour(arities) :- four(_, _, _, _).
tour(arities) :- six(_, _, _, _, _, _).
tour(cuts) :- first(_), neck(_), ( one(X), here, X > 1 -> here ; true ), \+ one(4), once(none).
tour(soft_cuts) :- ( one(X), two(_, _) *-> here, X > 0 ; true ).
tour(soft_cuts) :- ( start *-> here ; true ).
tour(soft_cuts) :- ( one(4) *-> true ; here ).
tour(exceptions) :- catch(one(_), _, true).
tour(exceptions) :- catch(catch(thrower, other, true), ball, here).
tour(exceptions) :- catch(( one(X), atom_length(_, X) ), _, here).
tour(dynamic) :- colour(_).
tour(dynamic) :- assertz('odd fact'(1)), assertz('odd fact'(2)), retract('odd fact'(_)).
tour(dynamic) :- clause(colour(_), _).
tour(consulted) :- call(outer(_)).
tour(foreign) :- count_to(3, _).
tour(foreign) :- count_to(1, _).
tour(queries) :- query(one(_), 0).
tour(queries) :- query(one(_), 1).
tour(queries) :- query(one(_), 2).
tour(queries) :- query(start, 2).
tour(queries) :- query(thrower, 0).
tour(queries) :- all_solutions(one(_)).
tour(built_ins) :- between(1, 3, _).
tour(built_ins) :- member(X, [a, b, c]), memberchk(X, [b, c]).
tour(built_ins) :- member(c, [a, b, c]).
tour(built_ins) :- append(_, _, [1, 2]).
tour(built_ins) :- length(_, N), here, N > 0, !.
tour(library) :- atom_concat(_, _, ab).
tour(library) :- sub_atom(abc, _, 2, _, _).
tour(library) :- bagof(X, two(X, _), _).
tour(library) :- current_op(_, _, -).
tour(library) :- current_op(1200, _, _).
tour(library) :- current_stream(_).
tour(library) :- current_alias(_, _).
tour(library) :- current_predicate(one/_).
tour(library) :- current_prolog_flag(_, off).
tour(library) :- environ(_, '256').
tour(library) :- fd_domain(X, 1, 3), fd_labeling(X).
tour(library) :- subsumes_term(f(_), f(a)).
tour(queens) :- queens([1, 2, 3, 4, 5], [], _).

none. none. none.
one(1). one(2). one(3).
two(1, a). two(2, b). two(3, c).
three(1, _, _). three(2, _, _). three(3, _, _).
four(1, _, _, _). four(2, _, _, _). four(3, _, _, _).
six(1, _, _, _, _, _). six(2, _, _, _, _, _). six(3, _, _, _, _, _).

first(X) :- one(X), two(_, _), here, !, here.

neck(1) :- !.
neck(2).

thrower :- one(_), two(_, _), here, throw(ball).

colour(red).
colour(green).
colour(blue).

queens([], Placed, Placed).
queens(Left, Placed, All) :- pick(Q, Left, Rest), safe(Placed, Q, 1), queens(Rest, [Q|Placed], All).

pick(X, [X|Rest], Rest).
pick(X, [Y|Others], [Y|Rest]) :- pick(X, Others, Rest).

safe([], _, _) :- !.
safe([P|Placed], Q, D) :- apart(P, Q, D), E is D + 1, safe(Placed, Q, E).

apart(P, Q, D) :- P + D =\= Q, P - D =\= Q.
