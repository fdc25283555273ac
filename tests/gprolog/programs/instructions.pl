% For the top level to consult: every instruction that pl2wam puts in bytecode.

:- dynamic(mixed/1).
:- dynamic(empty/0).
:- dynamic(fleeting/0).

main :- assertz(mixed(two)), assertz(mixed(three)), assertz(only_asserted(1)), waits(2, _).

waits(1, one).
waits(2, Result) :- keep(before), fleeting, keep(Result).
waits(3, three).

fleeting :- retract((fleeting :- _)), linger, keep(erased).

linger :- write(waiting), nl, flush_output, get_char(_), keep(_).

keep(_).

mixed(one).

gets(X, X, a, 'A b', 65535, 65536, -1, 1152921504606846975, 2.5, [], [_|_], f(_, _), - 1, a:b).
gets(X, Y, Y, [X, Z], g(Z, _, _), _, _, _, _, _, _, _, _, _) :- keep(X), keep(Y), keep(Z).

puts :- keep(X, X, _, 'it''s', 0, 70000, -1152921504606846976, 0.1, -1.0e100, [], [a], g(1), (a, b)).
puts :- keep(Y), keep(Y, Z), keep(Z, Y).

swaps(A, B, C) :- keep(C, A, B).

unifies(A, B) :- keep(f(A, A, X, X, _, _, b, 16777215, 16777216, -3, [], [c, d|g(h(1.5))])), keep(B).
unifies(A, B) :- keep(f(Y)), keep(f(Y, A, A)), keep(f(B)), keep(_).

operators(+, (:-), - a, [-], \+ b) :- 1 + 2 =.. _, X is 1 mod 2, keep({X}, '[]'(x), ;).

cuts(1) :- !.
cuts(2) :- keep(a), !, keep(b).
cuts(3) :- fail.
cuts(4) :- keep(a), fail.
cuts(5) :- ( keep(a) -> keep(b) ; \+ keep(c) ).
cuts(6) :- ( keep(a) *-> keep(b) ; keep(c) ).
cuts(7) :- ( true *-> keep(b) ; keep(c) ).
cuts(8) :- keep(a), '$get_current_choice'(Level), keep(b), '$cut'(Level).
cuts(9) :- '$get_current_choice'(Level), '$soft_cut'(Level).

'odd name'(X) :- 'odd name'(X, -), \+ X.
