% Terms that each kind of root holds, and garbage of known sizes.

:- initialization(main).
:- foreign(here).

rows(0, _, []) :- !.
rows(N, Name, [Row|Rows]) :- Row =.. [Name, N, N], M is N - 1, rows(M, Name, Rows).

dead(0) :- !.
dead(N) :- Half is N / 2, keep(junk(N, Half, [a, b])), M is N - 1, dead(M).

main :-
    Box = box(_), Holder = holder(_), rows(30, mine, Mine),
    rows(20, offered, Offered), offer(Offered),
    waits, bind_and_forget, replace(Box), link, dead(100),
    fd_domain(Digit, [1, 3, 5]), copy_term(digit(Digit, 2.5), Copy),
    statistics(global_stack, Usage), Usage = [Used, _], write(used(Used)), nl,
    stop(Usage), keep([Mine, Box, Holder, Copy]), halt.

offer(_).
offer(_).

waits :- rows(10, waiting, Rows), offer(none), keep(Rows).

bind_and_forget :- Old = old(New), offer(none), rows(5, bound, New), keep(Old).

replace(Box) :- rows(4, replaced, Rows), setarg(1, Box, Rows), setarg(1, Box, empty).

link :-
    rows(3, unlinked, Old), g_link(link, Old), rows(2, linked, New), g_link(link, New),
    g_assign(grid, g_array(2)), g_link(grid(1), in_grid(1)).

stop(_).
keep(_).
