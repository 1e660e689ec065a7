package wekapet.fast;

import weka.classifiers.Classifier;
import weka.classifiers.trees.NBTree;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.classifiers.trees.j48.ModelSelection;
import weka.classifiers.trees.j48.NBTreeNoSplit;
import weka.classifiers.trees.j48.NBTreeSplit;
import weka.core.Instance;
import weka.core.Instances;

/** NBTree that chooses splits from count tables, and asks a leaf once and not once per class. */
final class FastNBTree extends NBTree {
  private static final long serialVersionUID = 1;

  static Classifier fit(Classifier stock, TrainingRows train) throws Exception {
    if (!(stock.getClass() == NBTree.class)) {
      return null;
    }
    Instances rows = train.instances();
    boolean usual = rows.classIndex() == rows.numAttributes() - 1;
    Classifier twin = usual && rows.stream().noneMatch(Instance::classIsMissing) ? new FastNBTree() : null;
    if (twin != null) {
      twin.buildClassifier(rows);
    }
    return twin;
  }

  @Override
  protected ModelSelection selection(Instances data) {
    return new CountingSelection(MIN_ROWS_TO_SPLIT);
  }

  @Override
  public double[] distributionForInstance(Instance row) throws Exception {
    return answer(m_root, row, 1);
  }

  private static double[] answer(ClassifierTree node, Instance row, double weight)
      throws Exception {
    ClassifierSplitModel model = node.getLocalModel();
    if (node.isLeaf()) {
      return bayes((NBTreeNoSplit) model, row, weight);
    }
    ClassifierTree[] children = node.getSons();
    int branch = model.whichSubset(row);
    if (branch >= 0) {
      return isEmpty(children[branch])
          ? bayes(((NBTreeSplit) model).getGlobalModel(), row, weight)
          : answer(children[branch], row, weight);
    }
    double[] shares = model.weights(row);
    double[] sum = new double[row.numClasses()];
    for (int i = 0; i < children.length; i++) {
      if (!isEmpty(children[i])) {
        double[] part = answer(children[i], row, shares[i] * weight);
        for (int label = 0; label < sum.length; label++) {
          sum[label] += part[label];
        }
      }
    }
    return sum;
  }

  private static double[] bayes(NBTreeNoSplit leaf, Instance row, double weight) throws Exception {
    leaf.getDiscretizer().input(row);
    double[] answer =
        leaf.getNaiveBayesModel().distributionForInstance(leaf.getDiscretizer().output());
    for (int label = 0; label < answer.length; label++) {
      answer[label] *= weight;
    }
    return answer;
  }

  private static boolean isEmpty(ClassifierTree node) {
    return Fields.<Boolean>get(Fields.TREE_IS_EMPTY, node);
  }

  private Object writeReplace() {
    return new NBTree(m_root);
  }
}
