% Terms of every kind, each an argument of a frame.
:- encoding(utf8).
:- use_module(oracle).
:- use_module(library(clpfd)).
:- op(200, xf, squared).
:- op(700, xfx, likes).
:- op(0, yfx, rdiv).

sample(T) :- member(T, [
    abc, 'Abc', 'two words', '', [], '[]', {}, '{}'(a, b), 'it''s', 'a\\b', 'line\nend\t\e', +, '.', '/*',
    !, ;, ',', '|', été, 'Été', 'a.b', '中文 text', 'x😀',
    0, -1, 72057594037927935, 72057594037927936, -9223372036854775808, 9223372036854775808,
    -340282366920938463463374607431768211456, 1r3, -7r2,
    0.0, -0.0, 1.5, 0.1, 0.0001, 0.00001, 1.0e10, 1.0e15, 1.0e22, 123456789012345678.0, 1234567890123456.5,
    -2.5e-300, 5.0e-324,
    "", "text", "seven c", "eight ch", "say \"hi\"\n", "été", "中文", "it's",
    [a|b], [1, [2, [3]], "s"], [_|_], f(), f(X, _, X), 'A b'(1), [](1), {a, b}, '$VAR'(1), - - a,
    1 + 2 * 3, (1 + 2) * 3, 1 - (2 - 3), 1 - 2 - 3, 2 ** -1, 2 ^ 3 ^ 4, - 1, -(1), -(-(1)), -(-1), 1 - -1,
    -1 + 2, -(1) + 2, -1 ^ 2, -(1 ^ 2), -(a), -(1 + 2), -(2.5), -({a}), -[1], \+ a, \+ (a, b), + 1, a = \+,
    (a :- b, c ; d -> e), (a | b), f((a, b)), f((a :- b)), [(a, b), (a :- b)], f(+), f(:-, -), [-], - (-),
    a:b:c, a is b, 1 is 2, 'A' is "s", a is (b, c), f(a) is g, 1 mod -2, (a, b) mod 2, _ = _, [a] is [b],
    (dynamic a), (dynamic a, b), (:- dynamic a/1), dynamic(dynamic), a = dynamic, a - (dynamic b),
    3 squared, (1 + 2) squared, ann likes bob, rdiv(1, 2), _ #= 1 + _, '.'(a, b, c), 0 = 'a b',
    point{x:1, y:"two"}, _{}, _{zebra:1, apple:_{in:[1]}, 7:seven, 'Two words': (a, b), -1: - 1}
]).
sample(T) :- member(E, [inf, -inf, nan, 7 ** 1000, rdiv(-(2 ** 200), 3 ** 100)]), T is E.
sample(T) :- functor(T, wide, 40).
sample(T) :- put_attr(T, first, 1), put_attr(T, second, f(T)).
sample(f(T)) :- freeze(T, true).
sample(T) :- T in 1..5.
sample(T) :- current_output(T).

keep(_).

hold([], Goal) :- Goal, true.
hold([T|Ts], Goal) :- hold(Ts, Goal), keep(T).

main :- findall(T, sample(T), Terms), hold(Terms, stop(terms)).

parts(Tree, List, Open, Dict, Attributed, Cycle, Ring, Huge, Long) :-
    with_handles(Tree),
    keep([Tree, List, Open, Dict, Attributed, Cycle, Ring, Huge, Long]).

parts :-
    nb_setval(counter, count(42)), b_setval(seen, [a, b]), \+ \+ b_setval(undone, 1),
    put_attr(Attributed, colour, red), put_attr(Attributed, size, big(3)),
    Cycle = f(Cycle, x), Ring = [a, b, c|Ring], Huge is -(2 ** 5000), numlist(1, 100000, Long),
    parts(node(leaf(1), "two"), [a, [b, c]], [x|tail], point{x:1, 'two words':[2], 3:three},
          Attributed, Cycle, Ring, Huge, Long).
