package wekapet.fast;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Random;
import weka.classifiers.bayes.NaiveBayesUpdateable;
import weka.classifiers.trees.j48.C45Split;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.Distribution;
import weka.classifiers.trees.j48.ModelSelection;
import weka.classifiers.trees.j48.NBTreeModelSelection;
import weka.classifiers.trees.j48.NBTreeNoSplit;
import weka.classifiers.trees.j48.NBTreeSplit;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;
import weka.filters.Filter;
import weka.filters.supervised.attribute.Discretize;

/** Makes the choices of NBTreeModelSelection, and returns Weka's own node classes. */
final class CountingSelection extends ModelSelection {
  private static final long serialVersionUID = 1;

  private static final double LEAST_ERROR_REDUCTION = 0.05;
  private static final Field LEAF_BAYES = Fields.of(NBTreeNoSplit.class, "m_nb");
  private static final Field LEAF_BINS = Fields.of(NBTreeNoSplit.class, "m_disc");
  private static final Field SPLIT_TEST = Fields.of(NBTreeSplit.class, "m_c45S");
  private static final Field SPLIT_BRANCHES = Fields.of(ClassifierSplitModel.class, "m_numSubsets");

  private final int minRows;

  CountingSelection(int minRows) {
    this.minRows = minRows;
  }

  @Override
  public ClassifierSplitModel selectModel(Instances data) throws Exception {
    NBTreeNoSplit leaf = leaf(data);
    Distribution classes = new Distribution(data);
    if (data.numInstances() < BayesErrors.FOLDS
        || Utils.sm(classes.total(), minRows)
        || Utils.eq(classes.total(), classes.perClass(classes.maxClass()))) {
      return leaf;
    }
    NodeRows node = new NodeRows(data);
    int[] order = node.currentOrder(data);
    double leafErrors = new BayesErrors(node, order, node.weights).crossValidate(null);
    if (leafErrors == 0) {
      return leaf;
    }
    double totalWeight = data.sumOfWeights();
    double fewestErrors = leafErrors;
    C45Split best = null;
    for (int column = 0; column < node.width; column++) {
      FastPaths.stopIfAbandoned();
      C45Split test = new C45Split(column, 2, totalWeight, true);
      // Weka sorts here and again inside the test. The order of ties decides the later shuffles.
      if (node.isNumeric(column)) {
        data.sort(column);
      }
      test.buildClassifier(data);
      if (node.isNumeric(column)) {
        order = node.currentOrder(data);
      }
      double errors = splitErrors(test, data, node, order, fewestErrors);
      if (errors < fewestErrors) {
        fewestErrors = errors;
        best = test;
      }
    }
    if ((leafErrors - fewestErrors) / leafErrors < LEAST_ERROR_REDUCTION) {
      return leaf;
    }
    NBTreeSplit split = new NBTreeSplit(best.attIndex(), minRows, totalWeight);
    split.setGlobalModel(leaf);
    Fields.set(SPLIT_TEST, split, best);
    Fields.set(SPLIT_BRANCHES, split, best.numSubsets());
    return split;
  }

  /** Cross-validated errors of naive Bayes in the branches; at least the bound if it cannot win. */
  private static double splitErrors(
      C45Split test, Instances data, NodeRows node, int[] order, double bound) throws Exception {
    int branches = test.numSubsets();
    if (branches == 0) {
      return bound;
    }
    int[] branchOf = new int[order.length];
    int[] sizes = new int[branches];
    int unknown = 0;
    double[] shares = null;
    for (int i = 0; i < order.length; i++) {
      Instance row = data.instance(i);
      branchOf[i] = test.whichSubset(row);
      if (branchOf[i] >= 0) {
        sizes[branchOf[i]]++;
      } else if (unknown++ == 0) {
        shares = test.weights(row);
      }
    }
    // Weka asks for one row more under a numeric test than under a nominal one.
    int needed = BayesErrors.FOLDS + (node.isNumeric(test.attIndex()) ? 1 : 0) - unknown;
    if (Arrays.stream(sizes).filter(size -> size >= needed).count() < 2) {
      return bound;
    }
    Random random = new Random(1);
    double errors = 0;
    for (int branch = 0; branch < branches && errors < bound; branch++) {
      int[] rows = new int[sizes[branch] + unknown];
      double[] weights = new double[rows.length];
      for (int i = 0, filled = 0; filled < rows.length; i++) {
        if (branchOf[i] == branch || branchOf[i] < 0) {
          rows[filled] = order[i];
          weights[filled++] = node.weights[order[i]] * (branchOf[i] < 0 ? shares[branch] : 1);
        }
      }
      if (sizes[branch] >= needed) {
        errors += new BayesErrors(node, rows, weights).crossValidate(random);
      } else {
        for (double weight : weights) {
          errors += weight;
        }
      }
    }
    return errors;
  }

  private static NBTreeNoSplit leaf(Instances data) throws Exception {
    Discretize bins = new Discretize();
    bins.setDoNotCheckCapabilities(true);
    bins.setInputFormat(data);
    NaiveBayesUpdateable bayes = new NaiveBayesUpdateable();
    bayes.setDoNotCheckCapabilities(true);
    try {
      bayes.buildClassifier(Filter.useFilter(data, bins));
    } catch (IllegalArgumentException binsShareAName) {
      throw new FastPaths.Unsuitable();
    }
    NBTreeNoSplit leaf = new NBTreeNoSplit();
    Fields.set(LEAF_BINS, leaf, bins);
    Fields.set(LEAF_BAYES, leaf, bayes);
    return leaf;
  }

  @Override
  public String getRevision() {
    return "1";
  }

  private Object writeReplace() {
    return new NBTreeModelSelection(minRows, null);
  }
}
