package wekapet.fast;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.functions.Logistic;
import weka.classifiers.functions.SMO;
import weka.classifiers.functions.supportVector.PolyKernel;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/** Repeats SMO with a linear kernel. Its pairs of classes are solved on shared sparse rows. */
final class LinearSMO extends AbstractClassifier {
  private static final long serialVersionUID = 1;
  private static final String USUAL_CALIBRATOR = Utils.toCommandLine(new Logistic());
  private static final int ROWS_AT_ONCE = 256;

  private final transient SMO settings;
  private final transient NumericInputs inputs;
  private final transient int classes;
  /** In the order (0, 1), (0, 2), ...; null where neither class has a row. */
  private final transient Pair[] pairs;

  static Classifier fit(Classifier stock, TrainingRows train) throws Exception {
    if (stock.getClass() != SMO.class || ((SMO) stock).getKernel().getClass() != PolyKernel.class) {
      return null;
    }
    SMO settings = (SMO) stock;
    PolyKernel kernel = (PolyKernel) settings.getKernel();
    if (kernel.getExponent() != 1
        || kernel.getUseLowerOrder()
        || train.table.checkForAttributeType(Attribute.DATE)
        || settings.getChecksTurnedOff()
        || settings.getNumFolds() > 0
        || !(settings.getC() > 0)
        || !Utils.toCommandLine(settings.getCalibrator()).equals(USUAL_CALIBRATOR)) {
      return null;
    }
    return new LinearSMO(settings, train);
  }

  private LinearSMO(SMO settings, TrainingRows train) throws Exception {
    this.settings = settings;
    Instance[] data =
        Arrays.stream(train.rows)
            .mapToObj(train.table::instance)
            .filter(row -> row.weight() > 0 && !row.classIsMissing())
            .toArray(Instance[]::new);
    if (data.length == 0) {
      throw new FastPaths.Unsuitable();
    }
    int filterType = settings.getFilterType().getSelectedTag().getID();
    inputs = new NumericInputs(train.table, data, filterType);
    SparseRows rows = new SparseRows(inputs);
    classes = train.table.numClasses();
    int[] labels = Arrays.stream(data).mapToInt(row -> (int) row.classValue()).toArray();
    int[][] members = new int[classes][];
    Arrays.setAll(
        members, of -> IntStream.range(0, data.length).filter(i -> labels[i] == of).toArray());
    Shuffler shuffler = new Shuffler(settings.getRandomSeed());
    pairs = new Pair[classes * (classes - 1) / 2];
    for (int one = 0, pair = 0; one < classes; one++) {
      for (int other = one + 1; other < classes; other++, pair++) {
        int[] rowOf = Arrays.copyOf(members[one], members[one].length + members[other].length);
        System.arraycopy(members[other], 0, rowOf, members[one].length, members[other].length);
        shuffler.shuffle(rowOf);
        double[] sign = new double[rowOf.length];
        double[] weights = new double[rowOf.length];
        for (int point = 0; point < rowOf.length; point++) {
          sign[point] = labels[rowOf[point]] == other ? 1 : -1;
          weights[point] = data[rowOf[point]].weight();
        }
        pairs[pair] = rowOf.length == 0 ? null : new Pair(rows, rowOf, sign, weights);
      }
    }
  }

  @Override
  public void buildClassifier(Instances data) {
    throw new UnsupportedOperationException("A fast path's model is fitted once.");
  }

  @Override
  public boolean implementsMoreEfficientBatchPrediction() {
    return true;
  }

  @Override
  public double[] distributionForInstance(Instance row) {
    return distributions(Collections.singletonList(row))[0];
  }

  @Override
  public double[][] distributionsForInstances(Instances rows) {
    double[][] answers = new double[rows.size()][];
    for (int first = 0; first < answers.length; first += ROWS_AT_ONCE) {
      int end = Math.min(first + ROWS_AT_ONCE, answers.length);
      System.arraycopy(distributions(rows.subList(first, end)), 0, answers, first, end - first);
    }
    return answers;
  }

  private double[][] distributions(List<Instance> batch) {
    FastPaths.stopIfAbandoned();
    NumericInputs.Row[] rows = batch.stream().map(inputs::of).toArray(NumericInputs.Row[]::new);
    if (!settings.getBuildCalibrationModels()) {
      return Arrays.stream(rows).map(this::votes).toArray(double[][]::new);
    }
    if (classes == 2) {
      return Arrays.stream(rows)
          .map(row -> pairs[0].calibration.both(pairs[0].output(row)))
          .toArray(double[][]::new);
    }
    double[] sizes = new double[pairs.length];
    double[][] odds = new double[pairs.length][rows.length];
    for (int at = 0; at < pairs.length; at++) {
      Pair pair = pairs[at];
      for (int row = 0; pair != null && row < rows.length; row++) {
        sizes[at] = pair.weight;
        odds[at][row] = pair.calibration.first(pair.output(rows[row]));
      }
    }
    return Coupling.solve(classes, sizes, odds);
  }

  private double[] votes(NumericInputs.Row cells) {
    double[] votes = new double[classes];
    for (int one = 0, pair = 0; one < classes; one++) {
      for (int other = one + 1; other < classes; other++, pair++) {
        if (pairs[pair] != null) {
          votes[pairs[pair].output(cells) > 0 ? other : one]++;
        }
      }
    }
    Utils.normalize(votes);
    return votes;
  }

  private final class Pair {
    final double[] normal;
    final double threshold;
    double weight;
    Calibration calibration;

    Pair(SparseRows rows, int[] rowOf, double[] sign, double[] weights) throws Exception {
      double[] limit = new double[rowOf.length];
      boolean bothClasses = false;
      for (int point = 0; point < rowOf.length; point++) {
        limit[point] = settings.getC() * weights[point];
        weight += weights[point];
        bothClasses |= sign[point] != sign[0];
      }
      if (bothClasses) {
        double tolerance = settings.getToleranceParameter();
        PairSolver solver =
            new PairSolver(rows, rowOf, sign, limit, tolerance, settings.getEpsilon());
        threshold = solver.solve();
        normal = solver.normal;
      } else {
        threshold = -sign[0];
        normal = new double[rows.width];
      }
      if (settings.getBuildCalibrationModels()) {
        double[] outputs = new double[rowOf.length];
        for (int point = 0; point < rowOf.length; point++) {
          outputs[point] = rows.dot(rowOf[point], normal) - threshold;
        }
        calibration = new Calibration(outputs, sign, weights);
      }
    }

    double output(NumericInputs.Row row) {
      return row.dot(normal) - threshold;
    }
  }
}
