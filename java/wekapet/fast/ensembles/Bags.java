package wekapet.fast.ensembles;

import java.util.Arrays;
import weka.classifiers.meta.Bagging;
import weka.core.Utils;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.Shuffler;
import wekapet.fast.rows.TrainingRows;

/**
 * Draws the rows of Instances.resampleWithWeights, which uses Walker's alias method. Weka makes
 * the table of aliases again for every bag; here all the bags of a model share it.
 */
final class Bags {
  private final Bagging settings;
  private final Columns columns;
  private final int[] rows;
  /** A draw between i and i + 1 picks row i if it is below this, and otherwise i's alias. */
  private final double[] limits;

  private final int[] aliases;

  Bags(TrainingRows train, Bagging settings) {
    this.settings = settings;
    columns = train.columns();
    rows = train.rows;
    limits = Arrays.stream(rows).mapToDouble(row -> columns.weights[row]).toArray();
    Utils.normalize(limits);
    aliases = new int[rows.length];
    int[] lightThenHeavy = new int[rows.length];
    int lights = 0;
    int firstHeavy = rows.length;
    for (int i = 0; i < rows.length; i++) {
      limits[i] *= rows.length;
      lightThenHeavy[limits[i] < 1 ? lights++ : --firstHeavy] = i;
    }
    for (int at = 0; lights > 0 && at < rows.length - 1 && firstHeavy < rows.length; at++) {
      int light = lightThenHeavy[at];
      int heavy = lightThenHeavy[firstHeavy];
      aliases[light] = heavy;
      limits[heavy] += limits[light] - 1;
      firstHeavy += limits[heavy] < 1 ? 1 : 0;
    }
    for (int i = 0; i < rows.length; i++) {
      limits[i] += i;
    }
  }

  /** A member's bag, which may hold rows that have no class. */
  RowSet draw(int member) {
    Shuffler random = new Shuffler(settings.getSeed() + member);
    int[] drawn = new int[(int) (rows.length * (settings.getBagSizePercent() / 100.0))];
    for (int i = 0; i < drawn.length; i++) {
      double draw = rows.length * random.nextDouble();
      drawn[i] = draw < limits[(int) draw] ? (int) draw : aliases[(int) draw];
    }
    double[] weights = new double[drawn.length];
    if (!settings.getRepresentCopiesUsingWeights()) {
      Arrays.fill(weights, 1);
      return new RowSet(columns, Arrays.stream(drawn).map(at -> rows[at]).toArray(), weights);
    }
    int[] copies = new int[rows.length];
    int distinct = 0;
    for (int at : drawn) {
      distinct += copies[at]++ - 1 >>> 31;
    }
    for (int at = 0, filled = 0; filled < distinct; at++) {
      drawn[filled] = rows[at];
      weights[filled] = copies[at];
      filled += -copies[at] >>> 31;
    }
    return new RowSet(columns, Arrays.copyOf(drawn, distinct), Arrays.copyOf(weights, distinct));
  }
}
