; Pays interest into each account, through a closure that remembers the total.
(set bank (table "name" "Example" "rates" (list 5 7) "days" (numbers 1 15 28)))

(def (open owner balance)
  (table "owner" owner "balance" balance "history" (list balance)))

(def (payer rate)
  (let total 0
    (fn (account balance)
      (let raised (+ balance rate)
        (store account "balance" raised)
        (set total (+ total rate))
        (trace total)))))

(def (pay-all times)
  (let pay (payer 5)
    (let account (open "first" 100)
      (while (< 0 times)
        (pay account (+ 100 times))
        (set times (- times 1))))))

(pay-all 2)
