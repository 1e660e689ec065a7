package wekapet.fast.bayes;

import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.classifiers.bayes.NaiveBayes;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;
import weka.estimators.Estimator;
import weka.estimators.NormalEstimator;
import wekapet.bridge.Gateway;
import wekapet.fast.j48.NominalCounts;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.TrainingRows;
import wekapet.reflect.Reflection;

/**
 * Repeats NaiveBayes with Weka's own estimators. They are filled a column at a time, and what they
 * said of a column's recent values is remembered: in a sparse row, nearly every value is zero.
 */
public final class FastNaiveBayes extends NaiveBayes {
  private static final long serialVersionUID = 1;
  private static final double TINY = 1e-75;
  private static final double HUGE = 1e75;
  private static final int SLOT_BITS = 5;
  private static final int MOST_FACTORS_REMEMBERED = 1 << 18;

  /** Each column has as many slots as this mask allows. A slot has a value and its factors. */
  private transient int slotMask;

  private transient double[] slotValues;
  private transient double[] slotFactors;

  // Weka completes a short class name from every class that it can construct.
  private FastNaiveBayes() {}

  public static Classifier fit(Classifier stock, TrainingRows train) throws Exception {
    if (((NaiveBayes) stock).getUseKernelEstimator()
        || ((NaiveBayes) stock).getUseSupervisedDiscretization()) {
      return null;
    }
    // Weka sets up the estimators. On a large sparse table it also fills them.
    stock.buildClassifier(train.fitsDensely() ? new Instances(train.table, 0) : train.instances());
    FastNaiveBayes bayes = new FastNaiveBayes();
    Reflection.copy(NaiveBayes.class, (NaiveBayes) stock, bayes);
    if (train.fitsDensely()) {
      bayes.fill(RowSet.labelled(train.columns(), train.rows, null));
    }
    bayes.makeSlots();
    return bayes;
  }

  /** Weka sorts by each numeric column in turn, and then sums in the order that this leaves. */
  private void fill(RowSet rows) {
    Columns columns = rows.columns;
    for (int column : columns.numeric) {
      Gateway.stopIfAbandoned();
      rows.sortBy(column);
      double precision = precision(rows, column);
      Arrays.setAll(m_Distributions[column], label -> new NormalEstimator(precision));
    }
    int[] labels = new int[rows.size];
    for (int i = 0; i < rows.size; i++) {
      labels[i] = columns.labels[rows.rows[i]];
      m_ClassDistribution.addValue(labels[i], rows.weights[i]);
    }
    boolean whole = rows.hasWholeWeights();
    if (whole) {
      addNominalCounts(rows);
    }
    for (int column = 0; column < columns.width; column++) {
      if (whole && !columns.isNumeric(column)) {
        continue;
      }
      Estimator[] estimators = m_Distributions[column];
      int[] codes = columns.codes[column];
      double[] values = columns.values[column];
      for (int i = 0, missing = columns.sizes[column]; i < rows.size; i++) {
        int code = codes[rows.rows[i]];
        if (code != missing) {
          estimators[labels[i]].addValue(values == null ? code : values[code], rows.weights[i]);
        }
      }
    }
  }

  private void addNominalCounts(RowSet rows) {
    Columns columns = rows.columns;
    int[] present = rows.classes().presentClasses();
    if (present.length == 0) {
      return;
    }
    NominalCounts counts = new NominalCounts(columns);
    counts.count(rows, present);
    for (int i = 0; i < columns.nominal.length; i++) {
      for (int label : present) {
        Estimator estimator = m_Distributions[columns.nominal[i]][label];
        for (int code = 0; code < columns.sizes[columns.nominal[i]]; code++) {
          estimator.addValue(code, counts.of(label, columns.firstCell[i] + code));
        }
      }
    }
  }

  /** The mean gap between the distinct values of rows that are sorted by the column. */
  private static double precision(RowSet rows, int column) {
    int[] codes = rows.columns.codes[column];
    double[] values = rows.columns.values[column];
    double sum = 0;
    int gaps = 0;
    for (int i = 1; i < rows.size && codes[rows.rows[i]] < values.length; i++) {
      int code = codes[rows.rows[i]];
      int previous = codes[rows.rows[i - 1]];
      sum += values[code] - values[previous];
      gaps += previous - code >>> 31;
    }
    return gaps > 0 ? sum / gaps : DEFAULT_NUM_PRECISION;
  }

  private void makeSlots() {
    int affordable = MOST_FACTORS_REMEMBERED / m_Distributions.length / m_NumClasses;
    slotMask = Integer.highestOneBit(Math.max(1, Math.min(affordable, 1 << SLOT_BITS))) - 1;
    slotValues = new double[m_Distributions.length * (slotMask + 1)];
    Arrays.fill(slotValues, Double.NaN);
    slotFactors = new double[Math.multiplyExact(slotValues.length, m_NumClasses)];
  }

  @Override
  public double[] distributionForInstance(Instance row) {
    double[] scores = new double[m_NumClasses];
    Arrays.setAll(scores, m_ClassDistribution::getProbability);
    double[] values = row.toDoubleArray();
    for (int column = 0, classIndex = row.classIndex(); column < values.length - 1; column++) {
      double value = values[column < classIndex ? column : column + 1];
      if (Double.isNaN(value)) {
        continue;
      }
      int first = factorsOf(column, value);
      double largest = 0;
      for (int label = 0; label < scores.length; label++) {
        scores[label] *= slotFactors[first + label];
        largest = scores[label] > largest ? scores[label] : largest;
      }
      for (int label = 0; label < scores.length && largest > 0 && largest < TINY; label++) {
        scores[label] *= HUGE;
      }
    }
    Utils.normalize(scores);
    return scores;
  }

  /** Where the factors of a value start. */
  private int factorsOf(int column, double value) {
    int hash = value == (int) value ? (int) value : Double.hashCode(value) >>> SLOT_BITS;
    int slot = column * (slotMask + 1) + (hash & slotMask);
    if (slotValues[slot] != value) {
      slotValues[slot] = value;
      for (int label = 0; label < m_NumClasses; label++) {
        double probability = m_Distributions[column][label].getProbability(value);
        slotFactors[slot * m_NumClasses + label] = Math.max(TINY, probability);
      }
    }
    return slot * m_NumClasses;
  }

  private Object writeReplace() {
    NaiveBayes stock = new NaiveBayes();
    Reflection.copy(NaiveBayes.class, this, stock);
    return stock;
  }
}
