# The mean of a signed logistic regression and a radial support vector machine.
_target_: bench_methods.classifiers.blend.Blend
C: 0.03  # of the regression
signs: auto  # from the class means; or positive, where higher always means the positive class
svm_share: 0.5
search_space:
  C: tag(log, interval(0.001, 10))
  svm_share: interval(0, 1)
