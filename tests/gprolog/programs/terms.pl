% Writes each term with writeq/1, then hands it to look() in foreign.c.

:- initialization(main).
:- foreign(look(+term)).

:- op(200, xfy, **>).
:- op(700, xfx, likes).
:- op(200, yf, ++).
:- op(200, fy, ++).
:- op(100, xf, factorial).
:- op(900, fx, maybe).
:- op(650, yfx, 'two words').
:- op(200, yfx, <<<).

main :- argument_list([Name]), ( call(Name, Term), show(Term), fail ; halt ).

show(Term) :- Held = held(Term), arg(1, Held, Global), format('term\t~q~n', [Global]), look(Global).

listed(Term) :-
    member(Term, [
        0, 42, -7, 1152921504606846975, -1152921504606846976,
        0.0, -0.0, 1.0, 0.1, -2.5, 1.0e10, 1.0e16, 1.0e17, 1.5e300, 0.001, 0.00001, 123456.789,
        a, [], '[]', {}, '', 'A', 'a b', 'it''s', 'back\\slash', 'line\nbreak\t', '\x1\', 'caf\xe9\',
        +, '.', ',', '|', !, ;, '/*', \, aB_9, '9a', "codes",
        [a], [a, b|c], [a|_], [[1, 2], [], [[x]]], [-], [a = b, (c, d), (e :- f)], [a|f(x)],
        f(X, _, X), 'F'(x), f(+), f(:-, (a, b)), {a, b}, {}(a, b), '$VAR'(1), '$VAR'(27), '$VAR'(x),
        1 + 2 * 3, (1 + 2) * 3, 1 - (2 - 3), 1 - 2 - 3, 2 ^ 3 ^ 4, (2 ^ 3) ^ 4, 1 - -1, a = (\+),
        - a, - - a, -(1), -(-(1)), - (1 ^ 2), -(-1), -(a + b), \+ (a, b), \ 1, -(-), -(2.5),
        (a :- b, c ; d -> e), (:- a), a is b mod c, 0 mod 1, a:b:c, - [a], maybe [a], maybe {a},
        (a | b), f(;), a likes 'B', x 'two words' y, 3 factorial, (- a) factorial, ++(a), 'A' = 'B'
    ]).
listed(X) :- fd_domain(X, 1, 10).
listed(f(X, [X|Y])) :- fd_domain(X, [1, 2, 3, 7, 9, 10, 64, 127]), Y #> 5.
listed(X) :- X #\= 4.
listed(X) :- fd_domain(X, 1, 3), X #> 2.

generated(Terms) :- set_seed(1), between(1, 40, _), length(Terms, 15), random_terms(Terms, 4).

random_terms([], _).
random_terms([Term|Terms], Depth) :- random_term(Term, Depth), random_terms(Terms, Depth).

random_term(Term, Depth) :-
    ( Depth = 0 -> Arity = 0 ; random(0, 3, Arity) ),
    (   Arity = 0 -> one_of([a, 'B', 0, 1, -1, 2.5, [], -, mod, {}, _, *, ','], Term)
    ;   one_of([-, -, +, \+, ^, ',', =, mod, ++, factorial, maybe, **>, <<<, 'two words', f, '.',
                {}, :-, '|', ;], Name),
        length(Arguments, Arity),
        Shallower is Depth - 1,
        random_terms(Arguments, Shallower),
        Term =.. [Name|Arguments]
    ).

one_of(List, Element) :- length(List, Count), random(0, Count, I), nth0(I, List, Element).

unwritable(_) :-
    same(List, [a|List]), look(List),
    same(Term, f(Term, Term)), look(Term),
    findall(N, between(1, 100000, N), Long), look(Long),
    fail.

same(X, X).
