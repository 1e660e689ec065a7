package wekapet.fast.functions;

import weka.classifiers.Classifier;
import weka.classifiers.functions.Logistic;
import weka.core.Instance;
import weka.core.Instances;
import weka.filters.Filter;
import weka.filters.unsupervised.attribute.NominalToBinary;
import weka.filters.unsupervised.attribute.RemoveUseless;
import weka.filters.unsupervised.attribute.ReplaceMissingValues;
import wekapet.fast.rows.TrainingRows;
import wekapet.fast.rows.Unsuitable;
import wekapet.reflect.Reflection;

/** Repeats Logistic.buildClassifier, with Weka's own filters. The result is a stock Logistic. */
public final class FastLogistic {
  private FastLogistic() {}

  public static Classifier fit(Classifier stock, TrainingRows train) throws Exception {
    Logistic model = (Logistic) stock;
    if (model.getUseConjugateGradientDescent() || model.getDebug() || !train.fitsDensely()) {
      return null;
    }
    Instances data = new Instances(train.instances());
    data.deleteWithMissingClass();
    data = filtered(data, new ReplaceMissingValues(), "m_ReplaceMissingValues", model);
    data = filtered(data, new RemoveUseless(), "m_AttFilter", model);
    data = filtered(data, new NominalToBinary(), "m_NominalToBinary", model);
    Reflection.set(model, "m_structure", new Instances(data, 0));
    Reflection.set(model, "m_ClassIndex", data.classIndex());
    Reflection.set(model, "m_NumClasses", data.numClasses());
    Reflection.set(model, "m_NumPredictors", data.numAttributes() - 1);
    if (data.sumOfWeights() <= 1) {
      throw new Unsuitable();
    }
    LogisticFit fit =
        new LogisticFit(
            data.stream().map(DenseInputs::of).toArray(double[][]::new),
            data.stream().mapToInt(row -> (int) row.classValue()).toArray(),
            data.stream().mapToDouble(Instance::weight).toArray(),
            data.numClasses(),
            model);
    Reflection.set(model, "m_Par", fit.coefficients);
    Reflection.set(model, "m_LL", fit.logLikelihood);
    return model;
  }

  private static Instances filtered(Instances data, Filter filter, String field, Logistic model)
      throws Exception {
    Reflection.set(model, field, filter);
    filter.setInputFormat(data);
    return Filter.useFilter(data, filter);
  }
}
