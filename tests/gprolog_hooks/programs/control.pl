% Goals for `vm break`, `finish`, `redo` and `watch`. `control NAME` loads control.wbc and runs one.

:- initialization(main).
:- foreign(here).
:- foreign(bare_query(+term)).
:- dynamic(stored/1).

main :- argument_list([Name]), argument_value(0, Self), load(Self), start, ( goal(Name) ; true ), finished, halt.

start.
finished.

goal(recursion) :- depth(5, D), use(D).
goal(last_calls) :- countdown(3), use(done).
goal(failure) :- digit(X), large(X), use(X).
goal(sibling) :- nested(X), large(X), use(X).
goal(inner_redo) :- search(X), use(X).
goal(exception) :- catch(( digit(X), raise(X) ), ball(Y), use(Y)), use(caught).
goal(inner_exception) :- shielded(X), use(X).
goal(same_alternative) :- digit(X), here, digit(Y), X + Y > 5, use(X).
goal(cut) :- digit(X), here, !, large(X).
goal(cut_and_replaced) :- between(1, 2, _), committed, fail.
goal(cut_then_again) :- committed, digit(X), large(X), use(X).
goal(cut_then_exit) :- digit(_), here, !, halt.
goal(exit) :- digit(_), here, halt.
goal(soft_cut) :- ( digit(X), here *-> large(X) ; true ).
goal(replaced) :- replaced(X), use(X).
goal(stored) :- stored(X), large(X), use(X).
goal(consulted) :- call(caller(X)), use(X).
goal(query) :- digit(X), asked(X), use(X).
goal(slot) :- holder(1), holder(2), use(done).

use(_).

depth(0, 0) :- !.
depth(N, D) :- M is N - 1, depth(M, E), D is E + 1.

countdown(0) :- !.
countdown(N) :- M is N - 1, countdown(M).

digit(1).
digit(2).
digit(3).

large(X) :- X > 2.

nested(X) :- deeper(X), use(X).
deeper(X) :- digit(X), use(X).

search(X) :- digit(X), large(X), use(X).

raise(X) :- throw(ball(X)).
shielded(X) :- catch(raise(7), ball(X), true), use(X).

replaced(X) :- digit(_), here, !, digit(X), large(X), use(X).
committed :- digit(_), here, !.

stored(1).
stored(2).
stored(3).

asked(X) :- bare_query(use(X)), large(X), use(X).

holder(N) :- use(N), M is N * 10, use(M), use(N), use(M), use(end).
