% A tour of the engine to single-step through. Each predicate has one caller, and keeps its own
% name in its environment, so the right backtrace is known at every instruction.

:- initialization(main).
:- foreign(here).
:- foreign(count_to(+integer, -integer), [choice_size(2)]).
:- foreign(query(+term)).

main :- argument_list([Tour, File]), consult(File), prepare(Tour), tour(Tour, tour), halt.

prepare(bytecode) :- !, assertz(asserted(1)), assertz(asserted(2)).
prepare(_).

tour(native, Name) :- here, native(native), here, atom(Name).
tour(built_in, Name) :- here, built_in(built_in), here, atom(Name).
tour(bytecode, Name) :- here, call(interpreted(interpreted)), here, atom(Name).
tour(entry, Name) :- here, entry(entry), here, atom(Name).

native(Name) :- digit(digit, N), wide(wide, N, f([N]), 1.5, x), atom(Name).

digit(Name, 1) :- leaf(leaf), atom(Name).
digit(Name, 2) :- atom(Name).
digit(Name, 3) :- leaf(leaf), atom(Name).

leaf(Name) :- atom(Name).

wide(Name, N, _, _, _) :- test(test, N), !, atom(Name).
wide(_, 0, _, _, _).

test(_, 3).

built_in(Name) :- between(1, 2, X), between(1, 2, Y), X + Y > 3, count_to(2, Z), Z = 2, atom(Name).

entry(Name) :- query(called(called)), query(failing(failing)), atom(Name).
called(Name) :- twig(twig), atom(Name).
failing(Name) :- bud(bud), var(Name).
twig(_).
bud(_).
