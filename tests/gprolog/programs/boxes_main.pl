:- initialization((all, halt)).
