package wekapet.trees;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import weka.core.Instance;
import weka.core.Instances;
import wekapet.bridge.Gateway;
import wekapet.models.Model;
import wekapet.tables.Tables;

/**
 * Chooses PET-Auto's five numbers by cross-validation within the training rows: m, leak, spread,
 * blur and power. It minimises log loss plus a Gaussian penalty on their logarithms, which keeps
 * them near the usual values when there are few rows.
 */
public final class SmoothingSearch {
  private static final double[] USUAL = {-1.8, 0.1, -6.0, -0.6, 0.1};
  private static final double[] RANGE = {1.5, 1.2, 2.0, 0.7, 0.2};
  private static final int POWER = 4;
  private static final int FOLDS = 5;
  private static final int ROUNDS = 3;
  private static final double SHRINK = 0.7;
  private static final int ENOUGH_ROWS = 800;

  private final List<SoftTree> trees = new ArrayList<>();
  private final List<SoftTree> treeOfRow = new ArrayList<>();
  private final List<double[]> heldOut = new ArrayList<>();
  private final List<Double> weights = new ArrayList<>();
  private double[][] logMixtures;

  private SmoothingSearch() {}

  public static double[] choose(
      String command, Instances table, int[] rows, double[] scales, double[] leastWeight,
      String speed) throws Exception {
    Instances data = Tables.subset(table, rows);
    data.removeIf(row -> row.weight() == 0 || row.classIsMissing());
    double[] best = USUAL;
    if (data.numInstances() >= FOLDS) {
      SmoothingSearch search = new SmoothingSearch();
      search.holdOut(command, data, scales, leastWeight[0], speed);
      best = search.descend();
    }
    return Arrays.stream(best).map(Math::exp).toArray();
  }

  /** The mixture for each row, for checking against Python's. */
  public static double[] mixtures(
      Model model, Instances table, double[] scales, double[] leastWeight, double[] settings) {
    SoftTree tree = new SoftTree(model, scales, leastWeight[0]);
    tree.configure(settings[0], settings[1], settings[2], settings[3]);
    double[] flat = new double[table.numInstances() * table.numClasses()];
    for (int row = 0; row < table.numInstances(); row++) {
      double[] sum = new double[table.numClasses()];
      tree.addMixture(withClassLast(table.instance(row)), sum);
      System.arraycopy(sum, 0, flat, row * sum.length, sum.length);
    }
    return flat;
  }

  /** An exported tree counts the columns without the class. */
  private static double[] withClassLast(Instance row) {
    double[] cells = row.toDoubleArray();
    int at = row.classIndex();
    System.arraycopy(cells, at + 1, cells, at, cells.length - at - 1);
    cells[cells.length - 1] = row.classValue();
    return cells;
  }

  /** Grows trees on folds until enough rows are held out: a large set needs one tree only. */
  private void holdOut(
      String command, Instances data, double[] scales, double leastWeight, String speed)
      throws Exception {
    Random random = new Random(1);
    data.randomize(random);
    data.stratify(FOLDS);
    int wanted = Math.max(ENOUGH_ROWS, data.numInstances() / 20);
    for (int fold = 0; fold < FOLDS && heldOut.size() < wanted; fold++) {
      Instances test = data.testCV(FOLDS, fold);
      int first = fold * (data.size() / FOLDS) + Math.min(fold, data.size() % FOLDS);
      int[] train =
          IntStream.range(0, data.size())
              .filter(row -> row < first || row >= first + test.size())
              .toArray();
      Model grown = Model.fit(command, data, train, speed);
      SoftTree tree = new SoftTree(grown, scales, leastWeight);
      trees.add(tree);
      test.randomize(random);
      for (Instance row : test.subList(0, Math.min(test.size(), wanted - heldOut.size()))) {
        treeOfRow.add(tree);
        heldOut.add(withClassLast(row));
        weights.add(row.weight());
      }
    }
    logMixtures = new double[heldOut.size()][data.numClasses()];
  }

  /** One step at a time along each axis, with steps that shrink from round to round. */
  private double[] descend() {
    double[] best = USUAL.clone();
    double least = lossWithBestPower(best);
    for (int round = 0; round < ROUNDS; round++) {
      for (int axis = 0; axis < POWER; axis++) {
        for (int direction = -1; direction <= 1; direction += 2) {
          double[] trial = best.clone();
          trial[axis] += direction * RANGE[axis] * Math.pow(SHRINK, round);
          double loss = lossWithBestPower(trial);
          if (loss < least) {
            least = loss;
            best = trial;
            break;
          }
        }
      }
    }
    return best;
  }

  /** Moves the power by Newton's method, which needs no further pass through the trees. */
  private double lossWithBestPower(double[] point) {
    Gateway.stopIfAbandoned();
    for (SoftTree tree : trees) {
      tree.configure(
          Math.exp(point[0]), Math.exp(point[1]), Math.exp(point[2]), Math.exp(point[3]));
    }
    for (int row = 0; row < logMixtures.length; row++) {
      double[] mixture = logMixtures[row];
      Arrays.fill(mixture, 0);
      treeOfRow.get(row).addMixture(heldOut.get(row), mixture);
      for (int label = 0; label < mixture.length; label++) {
        mixture[label] = Math.log(Math.max(mixture[label], 1e-100));
      }
    }
    double[] here = lossAndDerivatives(point);
    for (int step = 0; step < 3; step++) {
      double move = Math.max(-0.3, Math.min(0.3, -here[1] / here[2]));
      point[POWER] += move;
      if (Math.abs(move) < 0.05) {
        return here[0] + move * here[1] + move * move * here[2] / 2;
      }
      here = lossAndDerivatives(point);
    }
    return here[0];
  }

  /** The loss, and its slope and (Gauss-Newton) curvature in the logarithm of the power. */
  private double[] lossAndDerivatives(double[] point) {
    double power = Math.exp(point[POWER]);
    double[] result = new double[3];
    for (int row = 0; row < logMixtures.length; row++) {
      double total = 0;
      double mean = 0;
      double square = 0;
      for (double logMixture : logMixtures[row]) {
        double score = power * logMixture;
        double mass = Math.exp(score);
        total += mass;
        mean += mass * score;
        square += mass * score * score;
      }
      double[] cells = heldOut.get(row);
      double own = power * logMixtures[row][(int) cells[cells.length - 1]];
      double weight = weights.get(row);
      mean /= total;
      result[0] += weight * (Math.log(total) - own);
      result[1] += weight * (mean - own);
      result[2] += weight * (square / total - mean * mean);
    }
    for (int axis = 0; axis < point.length; axis++) {
      result[0] += Math.pow((point[axis] - USUAL[axis]) / RANGE[axis], 2) / 2;
    }
    result[1] += (point[POWER] - USUAL[POWER]) / (RANGE[POWER] * RANGE[POWER]);
    result[2] += 1 / (RANGE[POWER] * RANGE[POWER]);
    return result;
  }
}
