package wekapet.fast.bayes;

import java.lang.reflect.Method;
import java.util.Arrays;
import weka.classifiers.bayes.NaiveBayesUpdateable;
import weka.classifiers.trees.j48.C45Split;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.classifiers.trees.j48.ModelSelection;
import weka.classifiers.trees.j48.NBTreeClassifierTree;
import weka.classifiers.trees.j48.NBTreeNoSplit;
import weka.classifiers.trees.j48.NBTreeSplit;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;
import weka.estimators.Estimator;
import weka.filters.supervised.attribute.Discretize;
import wekapet.fast.j48.ColumnSplit;
import wekapet.fast.j48.FastJ48;
import wekapet.fast.rows.Columns;
import wekapet.reflect.Reflection;

/** A node of NBTree. It answers as NBTreeClassifierTree does, and can be turned into one. */
final class BayesNode {
  BayesNode[] children;

  private final BayesCounts bayes;
  private final double weight;
  private C45Split test;

  BayesNode(BayesCounts bayes, double weight) {
    this.bayes = bayes;
    this.weight = weight;
  }

  void divide(Columns columns, ColumnSplit split) {
    test = split.toWeka(columns, BayesTreeGrower.RULES, split.tally);
    children = new BayesNode[split.branches];
  }

  int count(boolean onlyLeaves) {
    return children == null
        ? 1
        : (onlyLeaves ? 0 : 1) + Arrays.stream(children).mapToInt(c -> c.count(onlyLeaves)).sum();
  }

  private boolean isEmpty() {
    return Utils.eq(weight, 0);
  }

  double[] answer(Instance row, double share) throws Exception {
    int branch = test == null ? 0 : test.whichSubset(row);
    if (test == null || branch >= 0 && children[branch].isEmpty()) {
      double[] answer = bayes.distribution(bayes.bins.cellsOf(row), 0);
      for (int label = 0; label < answer.length; label++) {
        answer[label] *= share;
      }
      return answer;
    }
    if (branch >= 0) {
      return children[branch].answer(row, share);
    }
    double[] shares = test.weights(row);
    double[] sum = new double[row.numClasses()];
    for (int i = 0; i < children.length; i++) {
      if (!children[i].isEmpty()) {
        double[] part = children[i].answer(row, shares[i] * share);
        for (int label = 0; label < sum.length; label++) {
          sum[label] += part[label];
        }
      }
    }
    return sum;
  }

  NBTreeClassifierTree toWeka(Instances header, ModelSelection selection, int minRows)
      throws Exception {
    NBTreeClassifierTree tree = new NBTreeClassifierTree(selection);
    NBTreeNoSplit leaf = leaf(header);
    if (test == null) {
      FastJ48.makeLeaf(tree, leaf, isEmpty());
      return tree;
    }
    NBTreeSplit split = new NBTreeSplit(test.attIndex(), minRows, weight);
    split.setGlobalModel(leaf);
    Reflection.set(split, "m_c45S", test);
    Reflection.set(split, "m_numSubsets", children.length);
    ClassifierTree[] built = new ClassifierTree[children.length];
    for (int i = 0; i < built.length; i++) {
      built[i] = children[i].toWeka(header, selection, minRows);
    }
    FastJ48.makeInner(tree, split, built);
    return tree;
  }

  /** Lets Weka set up its filter and its estimators on no rows, then enters the numbers. */
  private NBTreeNoSplit leaf(Instances header) throws Exception {
    Bins bins = bayes.bins;
    double[][] cuts = new double[header.numAttributes()][];
    for (int column = 0; column < bins.cuts.length; column++) {
      double[] own = bins.cuts[column];
      cuts[column < header.classIndex() ? column : column + 1] =
          own == null || own.length == 0 ? null : own;
    }
    Discretize filter = new Discretize();
    filter.setInputFormat(header);
    Reflection.set(filter, "m_CutPoints", cuts);
    Method nameBins = Discretize.class.getDeclaredMethod("setOutputFormat");
    nameBins.setAccessible(true);
    nameBins.invoke(filter);
    filter.batchFinished();
    NaiveBayesUpdateable model = new NaiveBayesUpdateable();
    model.buildClassifier(filter.getOutputFormat());
    double[] priors = new double[header.numClasses()];
    for (int label = 0; label < priors.length; label++) {
      int slot = bayes.slotOf[label];
      priors[label] = bayes.perSlot[slot];
      for (int column = 0; column < bins.cuts.length; column++) {
        int place = bins.placeOf[column];
        fill(
            model.getConditionalEstimators()[column][label],
            Arrays.copyOfRange(bayes.perCell[slot], bins.firstCell[place], bins.missingCell(place)),
            bayes.perPlace[slot][place]);
      }
    }
    fill(model.getClassEstimator(), priors, bayes.total);
    NBTreeNoSplit leaf = new NBTreeNoSplit();
    Reflection.set(leaf, "m_disc", filter);
    Reflection.set(leaf, "m_nb", model);
    Reflection.set(leaf, "m_numSubsets", 1);
    return leaf;
  }

  private static void fill(Estimator estimator, double[] counts, double sum) {
    Reflection.set(estimator, "m_Counts", counts);
    Reflection.set(estimator, "m_SumOfCounts", sum);
  }
}
