package wekapet.fast.functions;

import java.util.Arrays;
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
  private final Logistic model;
  private final int classes;
  /** By row: a one for the intercept, and then the predictors. */
  private final double[][] inputs;

  private final int[] labels;
  private final double[] weights;
  private final double[] means;
  /** Zero for a column that is not standardised. */
  private final double[] deviations;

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
    new FastLogistic(model, data).findCoefficients();
    return model;
  }

  private static Instances filtered(Instances data, Filter filter, String field, Logistic model)
      throws Exception {
    Reflection.set(model, field, filter);
    filter.setInputFormat(data);
    return Filter.useFilter(data, filter);
  }

  private FastLogistic(Logistic model, Instances data) {
    this.model = model;
    classes = data.numClasses();
    inputs = data.stream().map(DenseInputs::of).toArray(double[][]::new);
    labels = data.stream().mapToInt(row -> (int) row.classValue()).toArray();
    weights = data.stream().mapToDouble(Instance::weight).toArray();
    means = new double[data.numAttributes()];
    deviations = new double[means.length];
    double total = data.sumOfWeights();
    if (total <= 1) {
      throw new Unsuitable();
    }
    if (!model.getDoNotStandardizeAttributes()) {
      standardise(total);
    }
  }

  private void standardise(double total) {
    double[] squares = new double[means.length];
    for (int row = 0; row < inputs.length; row++) {
      for (int column = 1; column < means.length; column++) {
        means[column] += weights[row] * inputs[row][column];
        squares[column] += weights[row] * inputs[row][column] * inputs[row][column];
      }
    }
    for (int column = 1; column < means.length; column++) {
      means[column] /= total;
      double spread = squares[column] - total * means[column] * means[column];
      deviations[column] = Math.sqrt(Math.abs(spread) / (total - 1));
    }
    for (double[] row : inputs) {
      for (int column = 1; column < means.length; column++) {
        if (deviations[column] != 0) {
          row[column] = (row[column] - means[column]) / deviations[column];
        }
      }
    }
  }

  private void findCoefficients() throws Exception {
    int width = means.length;
    double[] counts = new double[classes];
    Arrays.stream(labels).forEach(label -> counts[label]++);
    double[] start = new double[Math.multiplyExact(width, classes - 1)];
    for (int label = 0; label < classes - 1; label++) {
      start[label * width] = Math.log(counts[label] + 1.0) - Math.log(counts[classes - 1] + 1.0);
    }
    QuasiNewton search = new LogisticLoss(inputs, labels, weights, classes, model.getRidge());
    double[] best = search.minimise(start, model.getMaxIts());
    double[][] coefficients = new double[width][classes - 1];
    for (int label = 0; label < classes - 1; label++) {
      for (int column = 0; column < width; column++) {
        coefficients[column][label] = best[label * width + column];
        if (deviations[column] != 0) {
          coefficients[column][label] /= deviations[column];
          coefficients[0][label] -= coefficients[column][label] * means[column];
        }
      }
    }
    Reflection.set(model, "m_Par", coefficients);
    Reflection.set(model, "m_LL", -search.getMinFunction());
  }
}
