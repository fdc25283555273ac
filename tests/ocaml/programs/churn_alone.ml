let () = Churn.run ()
