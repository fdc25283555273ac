; A closure, a list and a table that hold one another's parts, and some garbage.
(def (keeper secret) (fn () secret))
(set getter (keeper (list "hidden" 1)))
(set shared (list 1 2 3))
(set shelf (table "rows" (list (list 4) shared) "also" shared))
(list "dropped" (list 5))
(trace 1)
(append shared (list 6) (list 7))
(trace 2)
(set n 0)
(while true
  (store shelf "latest" (keeper (list n (table "n" n))))
  (append shared n)
  (set n (+ n 1)))
