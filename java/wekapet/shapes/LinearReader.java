package wekapet.shapes;

import static wekapet.shapes.Reading.field;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.Classifier;
import weka.classifiers.functions.Logistic;
import weka.classifiers.functions.SMO;
import weka.classifiers.functions.SimpleLogistic;
import weka.classifiers.trees.lmt.LogisticBase;
import weka.core.Instances;
import weka.core.Utils;
import weka.estimators.DiscreteEstimator;
import weka.estimators.Estimator;
import weka.filters.Filter;

/** Reads a linear scheme in the user's own columns, as wekapet/shapes/linear.py holds it. */
public final class LinearReader {
  private final Instances header;
  private final List<double[]> scores = new ArrayList<>();
  private final List<Double> intercepts = new ArrayList<>();
  private final List<double[]> pairs = new ArrayList<>();
  private Encoding encoding;
  private String whyNot = "it was fitted without Weka's checks, or without columns";

  private LinearReader(Instances header) {
    this.header = header;
  }

  /**
   * Gives "linear", the name of the link from scores to answers, the scores' intercepts, the two
   * arrays of {@link Encoding#terms}, and for SMO a row for each pair of classes: the two classes,
   * the slope and intercept of their logistic model, and their training weight.
   */
  public static Object[] read(Classifier classifier, Instances header) throws Exception {
    LinearReader reader = new LinearReader(header);
    String link = reader.readScores(classifier);
    if (link == null) {
      return Reading.none(reader.whyNot);
    }
    Object[] terms = reader.encoding.terms(reader.scores);
    double[] intercepts = reader.intercepts.stream().mapToDouble(Double::doubleValue).toArray();
    return new Object[] {
      "linear", link, intercepts, terms[0], terms[1], Reading.flat(reader.pairs)
    };
  }

  /** As {@link #read}. A class's score is the log of its prior and of each label's likelihood. */
  static Object[] readBayes(Classifier bayes, Instances header) throws Exception {
    Estimator prior = field(bayes, "m_ClassDistribution");
    Estimator[][] estimators = field(bayes, "m_Distributions");
    List<double[]> columns = new ArrayList<>();
    List<double[]> weights = new ArrayList<>();
    for (int column = 0; column < estimators.length; column++) {
      Estimator[] ofClass = estimators[column];
      if (!(ofClass[0] instanceof DiscreteEstimator)) {
        return Reading.none("naive Bayes is linear only on labels and bins, as with its option -D");
      }
      // Weka takes the weight of the attribute at this position, without skipping the class.
      double power = header.attribute(column).weight();
      double[] counts = new double[((DiscreteEstimator) ofClass[0]).getNumSymbols()];
      for (int value = 0; value < counts.length; value++) {
        double[] logs = new double[ofClass.length];
        for (int label = 0; label < logs.length; label++) {
          logs[label] = Math.log(Math.max(1e-75, Math.pow(ofClass[label].getProbability(value), power)));
          counts[value] += ((DiscreteEstimator) ofClass[label]).getCount(value);
        }
        weights.add(logs);
      }
      weights.add(new double[ofClass.length]);
      columns.add(new double[] {1, counts.length, Utils.maxIndex(counts), 1});
    }
    double[] intercepts = new double[header.numClasses()];
    Arrays.setAll(intercepts, label -> Math.log(prior.getProbability(label)));
    return new Object[] {
      "linear", "bayes", intercepts, Reading.flat(columns), Reading.flat(weights), new double[0]
    };
  }

  /** Gives the link, or else null, with a reason in {@code whyNot}. */
  private String readScores(Classifier classifier) throws Exception {
    if (classifier instanceof Logistic) {
      return readLogistic(classifier);
    } else if (classifier instanceof SimpleLogistic) {
      return readSimpleLogistic(classifier);
    }
    return classifier instanceof SMO ? readSmo((SMO) classifier) : readRegression(classifier);
  }

  private String readLogistic(Classifier model) throws Exception {
    encode(model, "m_ReplaceMissingValues", "m_AttFilter", "m_NominalToBinary");
    double[][] parameters = field(model, "m_Par");
    for (int label = 0; label < header.numClasses() - 1; label++) {
      double[] weights = new double[encoding.size()];
      for (int at = 0, row = 1; at < weights.length; at++) {
        weights[at] = at == encoding.classIndex() ? 0 : parameters[row++][label];
      }
      addScore(parameters[0][label], weights);
    }
    // The other classes are measured against the last.
    addScore(0, new double[encoding.size()]);
    return "softmax";
  }

  private String readSimpleLogistic(Classifier model) throws Exception {
    encode(model, "m_ReplaceMissingValues", "m_NominalToBinary");
    Method coefficients = LogisticBase.class.getDeclaredMethod("getCoefficients");
    coefficients.setAccessible(true);
    for (double[] own : (double[][]) coefficients.invoke(field(model, "m_boostedModel"))) {
      addScore(own[0], Arrays.copyOfRange(own, 1, own.length));
    }
    return "softmax";
  }

  private String readRegression(Classifier model) throws Exception {
    if (Reading.<Boolean>field(model, "m_isZeroR") || field(model, "m_MissingFilter") == null) {
      return null;
    }
    encode(model, "m_TransformFilter", "m_MissingFilter");
    double[] coefficients = field(model, "m_Coefficients");
    boolean[] isSelected = field(model, "m_SelectedAttributes");
    double[] weights = new double[encoding.size()];
    int next = 0;
    for (int at = 0; at < weights.length; at++) {
      weights[at] = isSelected[at] && at != encoding.classIndex() ? coefficients[next++] : 0;
    }
    addScore(coefficients[next], weights);
    return "identity";
  }

  private String readSmo(SMO model) throws Exception {
    boolean isCalibrated = field(model, "m_fitCalibratorModels");
    if (!Reading.<Boolean>field(model, "m_KernelIsLinear")) {
      whyNot = "its kernel is not linear";
      return null;
    } else if (field(model, "m_Missing") == null) {
      return null;
    }
    encode(model, "m_Missing", "m_NominalToBinary");
    Filter scaling = field(model, "m_Filter");
    if (scaling != null) {
      encoding.scaleBy(scaling);
    }
    Object[][] machines = field(model, "m_classifiers");
    for (int first = 0; first < machines.length; first++) {
      for (int second = first + 1; second < machines.length; second++) {
        Object machine = machines[first][second];
        double[] sparse = field(machine, "m_sparseWeights");
        if (sparse == null) {
          continue; // Neither class has any rows.
        }
        // A positive output of Weka's is for the second class, and a positive score for the first.
        int[] places = field(machine, "m_sparseIndices");
        double[] weights = new double[encoding.size()];
        for (int at = 0; at < places.length; at++) {
          weights[places[at]] = -sparse[at];
        }
        addScore(field(machine, "m_b"), weights);
        double[] pair = {first, second, 1, 0, Reading.<Double>field(machine, "m_sumOfWeights")};
        if (isCalibrated) {
          Object calibrator = field(machine, "m_calibrator");
          if (calibrator.getClass() != Logistic.class) {
            whyNot = "its calibrator is not Logistic";
            return null;
          }
          double[][] line = field(calibrator, "m_Par");
          pair[2] = line.length > 1 ? -line[1][0] : 0;
          pair[3] = line[0][0];
        }
        pairs.add(pair);
      }
    }
    return isCalibrated ? "coupling" : "votes";
  }

  private void encode(Classifier model, String... filterFields) throws Exception {
    Filter[] filters = new Filter[filterFields.length];
    for (int at = 0; at < filters.length; at++) {
      filters[at] = field(model, filterFields[at]);
    }
    encoding = new Encoding(header, filters);
  }

  private void addScore(double intercept, double[] weights) {
    intercepts.add(intercept);
    scores.add(weights);
  }
}
