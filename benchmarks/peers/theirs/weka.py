"""LADTree by Weka, in a Java machine inside this process."""

import io

import jpype
import numpy as np

from benchmarks.peers.clock import best
from benchmarks.peers.theirs import Array, Outputs


def ladtree(jar: str, X: Array, y: Array, iterations: int) -> Outputs:
    jpype.startJVM("-XX:+UseSerialGC", classpath=[jar])
    reader = jpype.JClass("java.io.StringReader")(_arff(X, y))
    cases = jpype.JClass("weka.core.Instances")(reader)
    cases.setClassIndex(X.shape[1])
    tree = jpype.JClass("weka.classifiers.trees.LADTree")()
    tree.setNumOfBoostingIterations(iterations)
    tree.buildClassifier(cases)  # a second warm-up, as Java compiles in stages
    seconds, _ = best(lambda: tree.buildClassifier(cases))
    probabilities = [list(tree.distributionForInstance(cases.instance(n))) for n in range(len(y))]
    return {"seconds": seconds, "probabilities": probabilities}


def _arff(X: Array, y: Array) -> str:
    columns = [f"@attribute x{column} numeric" for column in range(X.shape[1])]
    header = "\n".join(["@relation cases", *columns, "@attribute y {0,1}", "@data"])
    text = io.StringIO()
    np.savetxt(text, np.column_stack([X, y]), "%.17g", ",", header=header, comments="")
    return text.getvalue()
