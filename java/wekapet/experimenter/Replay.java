package wekapet.experimenter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.experiment.ClassifierSplitEvaluator;
import weka.experiment.RegressionSplitEvaluator;
import weka.experiment.SplitEvaluator;
import wekapet.reflect.Reflection;
import wekapet.schemes.Schemes;

/** Answers with what a row holds, so that the Experimenter's evaluators score stored predictions. */
public final class Replay extends AbstractClassifier {
  private static final long serialVersionUID = 1;

  @Override
  public void buildClassifier(Instances train) {}

  @Override
  public double[] distributionForInstance(Instance row) {
    return Arrays.copyOf(row.toDoubleArray(), row.classIndex());
  }

  public static Object[] key(String command) throws Exception {
    ClassifierSplitEvaluator evaluator = new ClassifierSplitEvaluator();
    evaluator.setClassifier((Classifier) Schemes.make(command));
    return evaluator.getKey();
  }

  /** [names, values]. {@code prior} is each class's training weight, or the training mean. */
  public static Object[] results(
      double[] predictions,
      double[] labels,
      double[] weights,
      double[] prior,
      boolean numeric,
      int shownClass)
      throws Exception {
    int width = prior.length;
    Instances train = header(width, numeric);
    Instances test = new Instances(train, labels.length);
    for (int label = 0; label < width; label++) {
      double[] cells = new double[width + 1];
      cells[width] = numeric ? prior[0] : label;
      train.add(new DenseInstance(numeric ? 1 : prior[label], cells));
    }
    for (int row = 0; row < labels.length; row++) {
      double[] cells = Arrays.copyOfRange(predictions, row * width, (row + 1) * width + 1);
      cells[width] = labels[row];
      test.add(new DenseInstance(weights[row], cells));
    }
    SplitEvaluator evaluator = evaluator(numeric, shownClass);
    Object[] results = evaluator.getResult(train, test);
    double[] values = new double[results.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = results[i] instanceof Double ? (Double) results[i] : Double.NaN;
    }
    return new Object[] {evaluator.getResultNames(), values};
  }

  private static SplitEvaluator evaluator(boolean numeric, int shownClass) {
    if (numeric) {
      RegressionSplitEvaluator evaluator = new RegressionSplitEvaluator();
      // Its setClassifier prints a line each time.
      Reflection.set(evaluator, "m_Template", new Replay());
      evaluator.setNoSizeDetermination(true);
      return evaluator;
    }
    ClassifierSplitEvaluator evaluator = new ClassifierSplitEvaluator();
    evaluator.setClassifier(new Replay());
    evaluator.setNoSizeDetermination(true);
    evaluator.setClassForIRStatistics(shownClass);
    return evaluator;
  }

  private static Instances header(int width, boolean numeric) {
    ArrayList<Attribute> attributes = new ArrayList<>();
    List<String> classes = new ArrayList<>();
    for (int label = 0; label < width; label++) {
      attributes.add(new Attribute("p" + label));
      classes.add(Integer.toString(label));
    }
    attributes.add(numeric ? new Attribute("class") : new Attribute("class", classes));
    Instances header = new Instances("replay", attributes, width);
    header.setClassIndex(width);
    return header;
  }
}
