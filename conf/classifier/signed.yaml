# Logistic regression in which no feature may count against its own direction.
_target_: bench_methods.classifiers.signed.SignedLogistic
C: 0.03
signs: auto  # from the class means; or positive, where higher always means the positive class
search_space:
  C: tag(log, interval(0.001, 10))
