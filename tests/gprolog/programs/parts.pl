% Prints each path with what the program itself finds there, then stops in here() of foreign.c.

:- initialization(main).
:- foreign(here).

main :- argument_list([Name]), call(Name), halt.

terms :-
    same(Late, Later), same(Later, g(Shared, [x, y|Shared])), fd_domain(Domain, [1, 2, 9]),
    hold(f(1, 'A b', 2.5, Late, [a, [b, c], k - v], [p|q], - 1, {z}, "ab", Domain, [])).

hold(Term) :- show('Y0', Term), here, keep(Term).

cyclic :- same(List, [a, b, c|List]), wait(List).
long :- findall(N, between(1, 50000, N), List), wait(List).

wait(Term) :- here, keep(Term).

globals :-
    g_assign(counter, 41), g_inc(counter),
    g_assign('E', quoted),
    fd_domain(Domain, [1, 2, 9]),
    g_assign(copied, f(X, [1.5, two|X], g(h(i)), Domain)),
    g_link(linked, pair(Bound, [b])), same(Bound, later),
    g_assign(undone, kept(1)), ( g_assignb(undone, lost(2)), fail ; true ),
    g_assign(grid, g_array(2, g_array(3))), g_assign(grid(1, 2), corner([c])),
    g_assign(growing, g_array_auto(1, none)), g_assign(growing(2), some),
    forall(member(Name, [counter, 'E', copied, linked, undone, grid, growing]),
           ( writeq_to_atom(Path, Name), show_global(Path, Name) )),
    here,
    g_assign(copied, other(term)).

show_global(Path, Name) :-
    g_read(Name, Value),
    (   Value = g_array(_)
    ->  line(Path, Value), g_array_size(Name, Size), Last is Size - 1,
        forall(between(0, Last, I),
               ( Name =.. Indexes, append(Indexes, [I], More), Element =.. More,
                 step(Path, I, Longer), show_global(Longer, Element) ))
    ;   show(Path, Value)
    ).

show(Path, Term) :-
    line(Path, Term),
    (   \+ compound(Term) -> true
    ;   Term = [_|_] -> show_list(Path, Term, Term, 1)
    ;   functor(Term, _, Arity),
        forall(between(1, Arity, I), ( arg(I, Term, Part), step(Path, I, Longer), show(Longer, Part) ))
    ).

show_list(_, _, Rest, _) :- Rest == [], !.
show_list(Path, _, Rest, _) :- \+ compound(Rest), !, atom_concat(Path, '.end', End), show(End, Rest).
show_list(Path, List, [_|Rest], I) :-
    once(nth(I, List, Element)), step(Path, I, Longer), show(Longer, Element),
    Next is I + 1, show_list(Path, List, Rest, Next).

step(Path, Index, Longer) :- format_to_atom(Longer, '~a[~d]', [Path, Index]).
line(Path, Term) :- format('part\t~a\t~q~n', [Path, Term]).
same(X, X).
keep(_).
