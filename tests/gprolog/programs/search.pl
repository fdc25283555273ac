% Each scenario stops in probe/1. The first argument of the program names one.

:- initialization(main).
:- foreign(count_to(+integer, -integer), [choice_size(2)]).
:- foreign(look(+term)).
:- foreign(query(+term)).
:- foreign(bare_query(+term)).
:- foreign(open_query(+term)).
:- foreign(second_solution(+term)).
:- foreign(sort_in_libc).
:- foreign(signal_self).
:- foreign(dump).
:- foreign(seven(+integer, +integer, +integer, +integer, +integer, +integer, +integer)).

main :- argument_list([Name|_]), scenario(Name), halt.

scenario(queens) :- ( place([1, 2, 3, 4], [], _), fail ; true ).
scenario(kinds) :- kinds(start), keep(_).
scenario(consulted) :- argument_list([_, File]), consult(File), call(outer(7)), keep(_).
scenario(sizes) :- after_cut(small), keep(_).
scenario(soft_cut) :- ( pick(X) *-> probe(X) ; true ), keep(X).
scenario(nested) :- level(1), keep(_).
scenario(borrowed) :- pick(X), bare_query(inside(X)), keep(X).
scenario(open) :- open_query(choose(_)), keep(_).
scenario(again) :- second_solution(second), keep(_).
scenario(libc) :- pick(X), here, sort_in_libc, signal_self, keep(X).
scenario(dump) :- pick(X), dump, keep(X).
scenario(seven) :- seven(1, 2, 3, 4, 5, 6, 7), keep(_).
scenario(look) :- pick(X), look(f(X, [1, 2], 'A b')), keep(X).
scenario(error) :- catch(raise(a), _, true), keep(_).
scenario(environments) :- deepen(0).
scenario(choices) :- widen(0).
scenario(heap) :- grow([]), keep(_).
scenario(trail) :-
    functor(Term, f, 1), fd_domain(V, 1, 9), pick(_),
    Term = f(bound), setarg(1, Term, other), V #> 3, g_assignb(level, 1),
    probe(trail), keep(Term-V).
scenario(set) :- pick(X), holder(X).

keep(_).

place([], Queens, Queens).
place(Rows, Placed, Queens) :-
    sel(Row, Rows, Rest),
    probe(Row),
    safe(Placed, Row, 1),
    place(Rest, [Row|Placed], Queens).

sel(X, [X|Xs], Xs).
sel(X, [Y|Ys], [Y|Zs]) :- sel(X, Ys, Zs).

safe([], _, _).
safe([Other|Others], Row, Distance) :-
    abs(Row - Other) =\= Distance,
    Further is Distance + 1,
    safe(Others, Row, Further).

pick(a).
pick(b).
pick(c).

:- dynamic(colour/2).
colour(red, 1).
colour(green, N) :- N = 2.
colour(blue, 3).

with_cut(X, _) :- X == never, !.
with_cut(_, first).
with_cut(_, second).

kinds(Tag) :-
    with_cut(Tag, _),
    colour(Colour, _),
    assertz(fact(1)), assertz(fact(2)), call(fact(_)),
    clause(colour(_, _), _),
    between(1, 5, _),
    member(_, [x, y]),
    count_to(3, Count), Count = 2,
    catch(probe(Colour), oops(_), recover),
    keep(Tag).

% The cut removes a choice point from below the environment, and leaves a gap.
after_cut(X) :- !, pick(Y), here, keep(Later), keep(X-Y-Later).
after_cut(_).

level(3) :- !, probe(deepest), keep(_).
level(N) :- Next is N + 1, pick(_), query(level(Next)), keep(N).

inside(X) :- here, keep(X).
choose(X) :- pick(X), keep(X).
second :- pick(X), X == b, here, keep(X).

raise(X) :- Y is X + 1, keep(Y), keep(X).

deepen(N) :- Next is N + 1, deepen(Next), keep(N).
widen(N) :- Next is N + 1, widen(Next).
widen(_).
grow(List) :- grow([x|List]).

holder(X) :- here, writeq(holds(X)), nl.
