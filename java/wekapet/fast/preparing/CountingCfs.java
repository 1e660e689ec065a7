package wekapet.fast.preparing;

import java.lang.reflect.Field;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicInteger;
import weka.attributeSelection.CfsSubsetEval;
import weka.core.Capabilities;
import weka.core.ContingencyTables;
import weka.core.Instances;
import weka.core.Utils;
import weka.filters.Filter;
import weka.filters.supervised.attribute.Discretize;
import wekapet.bridge.Gateway;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.TrainingRows;
import wekapet.reflect.Reflection;

/**
 * Repeats CfsSubsetEval.symmUncertCorr on coded columns. It puts each correlation in Weka's own
 * matrix just before Weka looks for it there.
 */
final class CountingCfs extends CfsSubsetEval implements Preparer {
  private static final long serialVersionUID = 1;
  private static final Field ROWS = Reflection.field(CfsSubsetEval.class, "m_trainInstances");
  private static final Field ROW_COUNT = Reflection.field(CfsSubsetEval.class, "m_numInstances");
  private static final Field FILTER = Reflection.field(CfsSubsetEval.class, "m_disTransform");
  private static final Field MATRIX = Reflection.field(CfsSubsetEval.class, "m_corr_matrix");
  private static final Field FILLED = Reflection.field(CfsSubsetEval.class, "m_numFilled");
  private static final float NOT_YET_KNOWN = -999;

  private final CfsSubsetEval stock;
  /** Null where the work is left to Weka. */
  private transient Columns columns;

  private int classIndex;

  CountingCfs(CfsSubsetEval stock) {
    this.stock = stock;
    Reflection.copy(CfsSubsetEval.class, stock, this);
  }

  @Override
  public Object toStock() {
    // The selection and its search may keep this object, but they have finished with it.
    columns = null;
    return writeReplace();
  }

  private Object writeReplace() {
    return Reflection.copy(CfsSubsetEval.class, this, stock);
  }

  @Override
  public String path() {
    return columns == null ? "" : "CfsSubsetEval";
  }

  /** A refusal names the owner of the capabilities. */
  @Override
  public Capabilities getCapabilities() {
    return stock.getCapabilities();
  }

  @Override
  public void buildEvaluator(Instances data) throws Exception {
    columns = null;
    getCapabilities().testWithFail(data);
    TrainingRows train = TrainingRows.forOneFit(data);
    if (getPreComputeCorrelationMatrix()
        || getDebug()
        || !train.isPlain()
        || !train.fitsDensely()) {
      super.buildEvaluator(data);
      return;
    }
    Instances labelled = new Instances(data);
    labelled.deleteWithMissingClass();
    // Weka sets everything up on one row, and is then given them all.
    super.buildEvaluator(new Instances(labelled, 0, 1));
    FastDiscretize filter = new FastDiscretize(Reflection.<Discretize>get(this, FILTER));
    filter.setInputFormat(labelled);
    Instances binned = Filter.useFilter(labelled, filter);
    filter.toStock();
    Reflection.set(this, ROWS, binned);
    Reflection.set(this, ROW_COUNT, binned.size());
    classIndex = binned.classIndex();
    columns = new Columns(binned);
  }

  @Override
  public double evaluateSubset(BitSet subset) throws Exception {
    if (columns != null) {
      float[][] matrix = Reflection.get(this, MATRIX);
      int[] chosen = subset.stream().filter(attribute -> attribute != classIndex).toArray();
      for (int at = 0; at < chosen.length; at++) {
        fill(matrix, chosen[at], classIndex);
        for (int earlier = 0; earlier < at; earlier++) {
          fill(matrix, chosen[at], chosen[earlier]);
        }
      }
    }
    return super.evaluateSubset(subset);
  }

  private void fill(float[][] matrix, int one, int other) {
    float[] row = matrix[Math.max(one, other)];
    if (row[Math.min(one, other)] == NOT_YET_KNOWN) {
      row[Math.min(one, other)] = (float) correlation(one, other);
      Reflection.<AtomicInteger>get(this, FILLED).incrementAndGet();
    }
  }

  private double correlation(int one, int other) {
    Gateway.stopIfAbandoned();
    double[][] counts = count(one, other);
    if (!getMissingSeparate()) {
      shareOutMissing(counts);
    }
    double uncertainty = ContingencyTables.symmetricalUncertainty(counts);
    return !Utils.eq(uncertainty, 0) ? uncertainty : other == classIndex ? 0 : 1;
  }

  /** The rows with each pair of values, whatever they weigh. A missing value comes last. */
  private double[][] count(int one, int other) {
    int[] oneCodes = columns.codes[columnOf(one)];
    int[] otherCodes = other == classIndex ? columns.labels : columns.codes[columnOf(other)];
    int width = 1 + (other == classIndex ? columns.classes : columns.sizes[columnOf(other)]);
    double[][] counts = new double[1 + columns.sizes[columnOf(one)]][width];
    int[] cells = new int[Math.multiplyExact(counts.length, width)];
    for (int row = 0; row < oneCodes.length; row++) {
      cells[oneCodes[row] * width + otherCodes[row]]++;
    }
    for (int cell = 0; cell < cells.length; cell++) {
      counts[cell / width][cell % width] = cells[cell];
    }
    return counts;
  }

  private int columnOf(int attribute) {
    return attribute < classIndex ? attribute : attribute - 1;
  }

  /** Spreads the last row and column over the others, unless a column has no value at all. */
  private void shareOutMissing(double[][] counts) {
    int lastRow = counts.length - 1;
    int last = counts[0].length - 1;
    double[] rowSums = new double[lastRow + 1];
    double[] columnSums = new double[last + 1];
    for (int i = 0; i <= lastRow; i++) {
      for (int j = 0; j <= last; j++) {
        rowSums[i] += counts[i][j];
        columnSums[j] += counts[i][j];
      }
    }
    double total = columns.height;
    double lackingBoth = counts[lastRow][last];
    double complete = total - (rowSums[lastRow] + columnSums[last] - lackingBoth);
    if (complete == total || rowSums[lastRow] == total || columnSums[last] == total) {
      return;
    }
    for (int i = 0; i < lastRow; i++) {
      for (int j = 0; j < last; j++) {
        double counted = counts[i][j];
        counts[i][j] += rowSums[i] / (total - rowSums[lastRow]) * counts[lastRow][j];
        counts[i][j] += columnSums[j] / (total - columnSums[last]) * counts[i][last];
        counts[i][j] += complete == 0 ? 0 : counted / complete * lackingBoth;
      }
      counts[i][last] = 0;
    }
    for (int j = 0; j < last; j++) {
      counts[lastRow][j] = 0;
    }
    counts[lastRow][last] = complete == 0 ? lackingBoth : 0;
  }
}
