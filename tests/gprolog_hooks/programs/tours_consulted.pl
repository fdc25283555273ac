outer(X) :- inner(X), here, chosen(_), X > 1.

inner(1) :- leaf, here.
inner(2) :- leaf, leaf.
inner(3).

chosen(X) :- inner(X), !, leaf.

leaf.
