package wekapet.fast;

import java.util.Arrays;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.meta.Bagging;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.C45ModelSelection;
import weka.classifiers.trees.j48.C45PruneableClassifierTree;
import weka.classifiers.trees.j48.C45Split;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.Distribution;
import weka.classifiers.trees.j48.GainRatioSplitCrit;
import weka.classifiers.trees.j48.InfoGainSplitCrit;
import weka.classifiers.trees.j48.NoSplit;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/** J48 on nominal data, counting every column in one pass. Scoring and pruning are Weka's. */
public final class CountingJ48 extends J48 {
  private static final long serialVersionUID = 1;

  static Classifier twinOf(Bagging stock, Instances train) throws Exception {
    Classifier member = stock.getClassifier();
    J48 fast = member.getClass() == J48.class ? twinOf((J48) member, train) : null;
    if (fast == null) {
      return null;
    }
    Bagging twin = (Bagging) AbstractClassifier.makeCopy(stock);
    twin.setClassifier(fast);
    return twin;
  }

  static J48 twinOf(J48 stock, Instances train) throws Exception {
    if (stock.getBinarySplits() || stock.getReducedErrorPruning() || stock.getMinNumObj() < 1) {
      return null;
    }
    for (int column = 0; column < train.numAttributes(); column++) {
      if (!train.attribute(column).isNominal() || train.attribute(column).numValues() == 0) {
        return null;
      }
    }
    J48 twin = new CountingJ48();
    twin.setOptions(stock.getOptions());
    return twin;
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    Selection selection = new Selection(m_minNumObj, data);
    m_root =
        new C45PruneableClassifierTree(
            selection, !m_unpruned, m_CF, m_subtreeRaising, !m_noCleanup, m_collapseTree);
    m_root.buildClassifier(data);
    selection.cleanup();
  }

  private static final class Selection extends C45ModelSelection {
    private static final long serialVersionUID = 1;
    private static final InfoGainSplitCrit GAIN = new InfoGainSplitCrit();
    private static final GainRatioSplitCrit RATIO = new GainRatioSplitCrit();

    /** Weka leaves a column with very many values out of the average gain, unless all are so. */
    private final boolean[] inAverage;

    Selection(int minRows, Instances all) {
      super(minRows, all, true, false);
      inAverage = new boolean[all.numAttributes() - 1];
      boolean any = false;
      for (int column = 0; column < inAverage.length; column++) {
        inAverage[column] = Utils.sm(all.attribute(column).numValues(), 0.3 * all.numInstances());
        any |= inAverage[column];
      }
      if (!any) {
        Arrays.fill(inAverage, true);
      }
    }

    @Override
    public ClassifierSplitModel selectModel(Instances data) {
      FastPaths.stopIfAbandoned();
      try {
        Distribution classes = new Distribution(data);
        if (Utils.sm(classes.total(), 2 * m_minNoObj)
            || Utils.eq(classes.total(), classes.perClass(classes.maxClass()))) {
          return new NoSplit(classes);
        }
        double[][][] tables = count(data);
        if (tables == null) {
          return super.selectModel(data);
        }
        int best = choose(tables, classes.total());
        if (best < 0) {
          return new NoSplit(classes);
        }
        C45Split split = new C45Split(best, m_minNoObj, classes.total(), true);
        split.buildClassifier(data);
        split.distribution().addInstWithUnknown(data, best);
        return split;
      } catch (Exception failure) {
        throw new IllegalStateException(failure);
      }
    }

    /** [column][value][class], or null if a fractional weight makes the order of sums matter. */
    private double[][][] count(Instances data) {
      double[][][] tables = new double[inAverage.length][][];
      for (int column = 0; column < tables.length; column++) {
        tables[column] = new double[data.attribute(column).numValues()][data.numClasses()];
      }
      for (Instance row : data) {
        double weight = row.weight();
        if (weight != (int) weight || weight > 1e6) {
          return null;
        }
        int label = (int) row.value(tables.length);
        for (int column = 0; column < tables.length; column++) {
          double value = row.value(column);
          if (!Double.isNaN(value)) {
            tables[column][(int) value][label] += weight;
          }
        }
      }
      return tables;
    }

    private int choose(double[][][] tables, double total) {
      Distribution[] splits = new Distribution[tables.length];
      double[] gains = new double[tables.length];
      double sum = 0;
      int counted = 0;
      for (int column = 0; column < tables.length; column++) {
        Distribution split = new Distribution(occupied(tables[column]));
        if (split.check(m_minNoObj)) {
          splits[column] = split;
          gains[column] = GAIN.splitCritValue(split, total);
          sum += inAverage[column] ? gains[column] : 0;
          counted += inAverage[column] ? 1 : 0;
        }
      }
      int best = -1;
      double bestRatio = 0;
      for (int column = 0; column < tables.length && counted > 0; column++) {
        if (splits[column] != null && gains[column] >= sum / counted - 1e-3) {
          double ratio = RATIO.splitCritValue(splits[column], total, gains[column]);
          if (Utils.gr(ratio, bestRatio)) {
            best = column;
            bestRatio = ratio;
          }
        }
      }
      return best;
    }

    /** An empty branch adds only zeros to an entropy, and deep in a tree most are empty. */
    private static double[][] occupied(double[][] table) {
      double[][] kept = new double[table.length][];
      int size = 0;
      for (double[] branch : table) {
        for (double count : branch) {
          if (count > 0) {
            kept[size++] = branch;
            break;
          }
        }
      }
      return size == 0 ? table : Arrays.copyOf(kept, size);
    }
  }
}
