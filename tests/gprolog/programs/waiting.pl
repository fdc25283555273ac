% For the top level to consult. It prints where its choice points are, then waits for input.

main :- member(X, [x, y]), colour(Colour), linger(f(X, [1.5]), Colour), keep(_).

linger(Term, Colour) :- show_choices, get_char(_), keep(Term-Colour).

show_choices :- '$get_current_B'(B), show_from(B), write(waiting), nl, flush_output.

show_from(B) :-
    write(choice), write(' '), write(B), nl,
    ( B = 8 -> true ; '$choice_point_info'(B, _, _, Older), show_from(Older) ).

colour(red).
colour(green).
keep(_).
