"""Weka's own Experimenter, driven through JPype with none of wekapet's code."""

import math

import jpype

# Weka's entropy counts a zero probability as this.
SMALLEST_PROBABILITY = 5e-324


def read_arff(text, target=None):
    data = jpype.JClass("weka.core.Instances")(jpype.JClass("java.io.StringReader")(text))
    data.setClassIndex(data.attribute(target).index() if target else data.numAttributes() - 1)
    return data


def classifier(command):
    name, *options = jpype.JClass("weka.core.Utils").splitOptions(command)
    scheme = jpype.JClass(str(name))()
    scheme.setOptions(jpype.JArray(jpype.JString)(options))
    return scheme


def run(data, command, folds=10, repeats=1):
    """The scores of each fold."""
    evaluator = jpype.JClass("weka.experiment.ClassifierSplitEvaluator")()
    evaluator.setClassifier(classifier(command))
    evaluator.setNoSizeDetermination(True)
    listener = jpype.JClass("weka.experiment.InstancesResultListener")()
    output = jpype.JClass("java.io.File").createTempFile("experiment", ".arff")
    listener.setOutputFile(output)
    producer = jpype.JClass("weka.experiment.CrossValidationResultProducer")()
    producer.setSplitEvaluator(evaluator)
    producer.setNumFolds(folds)
    producer.setResultListener(listener)
    producer.setInstances(data)
    producer.preProcess()
    for repeat in range(1, repeats + 1):
        producer.doRun(repeat)
    # The listener's file is rounded, so take the values that it still holds.
    field = listener.getClass().getDeclaredField("m_Instances")
    field.setAccessible(True)
    names = [str(name) for name in (*producer.getKeyNames(), *producer.getResultNames())]
    rows = [dict(zip(names, row.toDoubleArray(), strict=True)) for row in field.get(listener)]
    producer.postProcess()
    output.delete()
    return [
        {
            "cll": -row["SF_scheme_entropy"] * math.log(2),
            "accuracy": row["Percent_correct"] / 100,
            "rmse": row["Root_mean_squared_error"],
            "mae": row["Mean_absolute_error"],
            "rae": row["Relative_absolute_error"] / 100,
            "rrse": row["Root_relative_squared_error"] / 100,
            "unclassified": row["Number_unclassified"],
            "n_train": row["Number_of_training_instances"],
        }
        for row in rows
    ]


def distributions(command, train, test):
    model = classifier(command)
    model.buildClassifier(train)
    rows = map(test.instance, range(test.numInstances()))
    return [list(model.distributionForInstance(row)) for row in rows]


def folds_of(data, folds, seed):
    random = jpype.JClass("java.util.Random")(seed)
    data = jpype.JClass("weka.core.Instances")(data)
    data.randomize(random)
    data.stratify(folds)
    return [(data.trainCV(folds, fold, random), data.testCV(folds, fold)) for fold in range(folds)]
