% Every kind of goal that has ports. trace/0 runs it consulted, and vmglass compiled.

:- op(700, xfx, likes).
:- dynamic(stock/1).

stock(1).
stock(2).

all :- search(_), numbers(7, _), meta, errors, rules, \+ misplaced(ann, _), stock(N), N > 1, last(2).

search(X) :- X = f(Y), pick(Y), Y > 1, \+ absent(Y), member(Z, [a, b]), Z == b.

pick(1).
pick(2).
pick(3).
absent(9).

numbers(N, M) :-
    Half is N / 2, M is -(N) + max(Half, 1.5) * 2, 0.0 is M, Half =< N, functor(T, t, 1), T \== N.

meta :-
    findall(X, pick(X), Xs), call(pick(2)), once(pick(_)), call(wrapped, Xs),
    (   absent(1) -> keep(no)
    ;   pick(Y), Y >= 2 *-> keep(Y)
    ;   keep(never)
    ).

wrapped(Xs) :- keep(Xs).

errors :-
    catch(catch(raise(1), other, true), ball(B), keep(B)),
    catch(divide(B, 0), error(E, _), keep(E)).

raise(N) :- pick(N), throw(ball(N)), keep(N).
divide(A, B) :- C is A // B, keep(C).

rules :- greeting(Who, [hello, world], []), Who likes _, fail.
rules.

greeting(Who) --> [hello], name(Who).
name(world) --> [world].
world likes 'Prolog'.

misplaced(Customer, 20) :-
    member(Customer-Tier, [ann-silver, ann-gold]),
    !,
    Tier == gold.
misplaced(_, 0).

last(0) :- !.
last(N) :- M is N - 1, last(M).

keep(_).
