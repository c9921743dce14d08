# Support vector machine.
_target_: sklearn.svm.SVC
kernel: rbf  # linear, rbf, poly or sigmoid
C: 1.0
gamma: scale  # or a number
degree: 3  # of poly
coef0: 0.0  # of poly and sigmoid
class_weight: balanced
search_space:
  C: tag(log, interval(0.01, 100))
  kernel: choice(linear, rbf)
