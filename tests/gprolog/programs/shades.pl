% Clauses whose goals are on lines of their own.

:- op(700, xfx, suits).
:- multifile(colour/1).

colour(red).

main :-
    forall(member(Shape, [square(2), rect(3, 4), rect(5, 6)]),
           paint(Shape)),
    catch(risky(mine), mine, true),
    catch(( member(_, [1, 2]) ), _, true),
    catch(( Pattern = other, risky(Pattern) ), Pattern, true).

paint(Shape) :-
    colour(Shade),
    area(Shape, Area),
    (   Area > 12,
        Shade suits Shape
    ->  note(large, Area)
    ;   note(small, Area)
    ),
    note(Shade, 'Zoë').

area(square(Side), Area) :- Area is Side * Side.
area(rect(Width, Height), Area) :-
    note(Width, Height),
    Area is Width * Height,
    note(Area, Area).

_ suits rect(_, _).
risky(Ball) :- throw(Ball).
note(_, _).
