% Places N queens on a board so that none attacks another.

:- initialization(main).

main :- queens(8, Queens), write(Queens), nl.

queens(N, Queens) :- findall(Row, between(1, N, Row), Rows), place(1, Rows, [], Queens).

% place(Column, FreeRows, Placed, Queens)
place(_, [], Queens, Queens).
place(Column, Rows, Placed, Queens) :-
    sel(Row, Rows, Rest),
    safe(Placed, Row, 1),
    Next is Column + 1,
    place(Next, Rest, [Row|Placed], Queens).

sel(X, [X|Xs], Xs).
sel(X, [Y|Ys], [Y|Zs]) :- sel(X, Ys, Zs).

safe([], _, _).
safe([Other|Others], Row, Distance) :-
    abs(Row - Other) =\= Distance,
    Further is Distance + 1,
    safe(Others, Row, Further).
