package wekapet.fast.smo;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.functions.Logistic;
import weka.classifiers.functions.SMO;
import weka.classifiers.functions.supportVector.Kernel;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;
import wekapet.bridge.Gateway;
import wekapet.fast.rows.Shuffler;
import wekapet.fast.rows.TrainingRows;
import wekapet.fast.rows.Unsuitable;

/** Repeats SMO with PolyKernel or RBFKernel. Its pairs of classes share one set of sparse rows. */
public final class FastSMO extends AbstractClassifier {
  private static final long serialVersionUID = 1;
  private static final String USUAL_CALIBRATOR = Utils.toCommandLine(new Logistic());
  private static final int ROWS_AT_ONCE = 256;

  private final transient SMO settings;
  private final transient NumericInputs inputs;
  /** Null for a linear kernel. */
  private final transient SupportRows supports;

  private final transient int classes;
  /** In the order (0, 1), (0, 2), ...; null where neither class has a row. */
  private final transient Pair[] pairs;

  public static Classifier fit(Classifier stock, TrainingRows train) throws Exception {
    SMO settings = (SMO) stock;
    if (!KernelFunction.suits(settings.getKernel())
        || train.table.checkForAttributeType(Attribute.DATE)
        || settings.getChecksTurnedOff()
        || settings.getNumFolds() > 0
        || !(settings.getC() > 0)
        || !Utils.toCommandLine(settings.getCalibrator()).equals(USUAL_CALIBRATOR)) {
      return null;
    }
    return new FastSMO(settings, train);
  }

  private FastSMO(SMO settings, TrainingRows train) throws Exception {
    this.settings = settings;
    Instance[] data =
        Arrays.stream(train.rows)
            .mapToObj(train.table::instance)
            .filter(row -> row.weight() > 0 && !row.classIsMissing())
            .toArray(Instance[]::new);
    if (data.length == 0) {
      throw new Unsuitable();
    }
    int filterType = settings.getFilterType().getSelectedTag().getID();
    inputs = new NumericInputs(train.table, data, filterType);
    SparseRows rows = new SparseRows(inputs);
    Kernel kernel = settings.getKernel();
    supports =
        KernelFunction.isLinear(kernel)
            ? null
            : new SupportRows(rows, data.length, new KernelFunction(kernel, rows));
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
    Gateway.stopIfAbandoned();
    double[][] outputs = batch.stream().map(this::outputs).toArray(double[][]::new);
    if (!settings.getBuildCalibrationModels()) {
      return Arrays.stream(outputs).map(this::votes).toArray(double[][]::new);
    }
    if (classes == 2) {
      return Arrays.stream(outputs)
          .map(output -> pairs[0].calibration.both(output[0]))
          .toArray(double[][]::new);
    }
    double[] sizes = new double[pairs.length];
    double[][] odds = new double[pairs.length][outputs.length];
    for (int at = 0; at < pairs.length; at++) {
      Pair pair = pairs[at];
      for (int row = 0; pair != null && row < outputs.length; row++) {
        sizes[at] = pair.weight;
        odds[at][row] = pair.calibration.first(outputs[row][at]);
      }
    }
    return Coupling.solve(classes, sizes, odds);
  }

  /** A row's score from each pair of classes. */
  private double[] outputs(Instance instance) {
    NumericInputs.Row row = inputs.of(instance);
    double[] kernelValues = supports == null ? null : supports.kernelValues(row);
    double[] outputs = new double[pairs.length];
    for (int at = 0; at < pairs.length; at++) {
      if (pairs[at] != null) {
        outputs[at] = pairs[at].machine.output(row, kernelValues) - pairs[at].threshold;
      }
    }
    return outputs;
  }

  private double[] votes(double[] outputs) {
    double[] votes = new double[classes];
    for (int one = 0, pair = 0; one < classes; one++) {
      for (int other = one + 1; other < classes; other++, pair++) {
        if (pairs[pair] != null) {
          votes[outputs[pair] > 0 ? other : one]++;
        }
      }
    }
    Utils.normalize(votes);
    return votes;
  }

  private final class Pair {
    final PairSolver.Machine machine;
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
      try (PairSolver solver =
          supports == null ? new LinearSolver(rows, rowOf) : new KernelSolver(supports, rowOf)) {
        double tolerance = settings.getToleranceParameter();
        threshold =
            bothClasses ? solver.solve(sign, limit, tolerance, settings.getEpsilon()) : -sign[0];
        machine = solver.machine();
        if (settings.getBuildCalibrationModels()) {
          double[] outputs = new double[rowOf.length];
          Arrays.setAll(outputs, point -> solver.finalOutput(point) - threshold);
          calibration = new Calibration(outputs, sign, weights);
        }
      }
    }
  }
}
