package wekapet.trees;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.BinC45Split;
import weka.classifiers.trees.j48.C45Split;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.classifiers.trees.j48.Distribution;
import wekapet.fast.Fields;
import wekapet.models.Model;

/** J48's tree as parallel arrays in breadth-first order, as wekapet/trees/tree.py reads them. */
public final class TreeExport {
  static final Field ROOT = Fields.of(J48.class, "m_root");

  static final int LEAF = 0;
  static final int EACH_VALUE = 1;
  static final int THRESHOLD = 2;
  static final int ONE_VALUE = 3;

  final int[] parent;
  final int[] kind;
  final int[] column;
  final double[] value;
  final double[] share;
  final double[] counts;

  TreeExport(Model model) {
    List<ClassifierTree> nodes = breadthFirst(Fields.get(ROOT, model.classifier));
    int size = nodes.size();
    int classes = model.header.numClasses();
    parent = new int[size];
    kind = new int[size];
    column = new int[size];
    value = new double[size];
    share = new double[size];
    counts = new double[size * classes];
    parent[0] = -1;
    share[0] = 1;
    for (int node = 0, child = 1; node < size; node++) {
      ClassifierTree tree = nodes.get(node);
      ClassifierSplitModel split = tree.getLocalModel();
      Distribution distribution = split.distribution();
      for (int label = 0; label < classes; label++) {
        counts[node * classes + label] = distribution.perClass(label);
      }
      column[node] = -1;
      if (tree.isLeaf()) {
        continue;
      }
      boolean binary = split instanceof BinC45Split;
      int attribute = binary ? ((BinC45Split) split).attIndex() : ((C45Split) split).attIndex();
      // Python counts the columns without the class.
      column[node] = attribute > model.header.classIndex() ? attribute - 1 : attribute;
      boolean nominal = model.header.attribute(attribute).isNominal();
      kind[node] = !nominal ? THRESHOLD : binary ? ONE_VALUE : EACH_VALUE;
      if (kind[node] != EACH_VALUE) {
        value[node] = binary ? ((BinC45Split) split).splitPoint() : ((C45Split) split).splitPoint();
      }
      ClassifierTree[] children = tree.getSons();
      for (int branch = 0; branch < children.length; branch++, child++) {
        parent[child] = node;
        if (!Fields.<Boolean>get(Fields.TREE_IS_EMPTY, children[branch])) {
          share[child] = distribution.perBag(branch) / distribution.total();
        }
      }
    }
  }

  static List<ClassifierTree> breadthFirst(ClassifierTree root) {
    List<ClassifierTree> nodes = new ArrayList<>();
    nodes.add(root);
    for (int node = 0; node < nodes.size(); node++) {
      if (!nodes.get(node).isLeaf()) {
        Collections.addAll(nodes, nodes.get(node).getSons());
      }
    }
    return nodes;
  }

  /** Whether the model is one J48 tree, and whether its leaves are Laplace's. */
  public static Object[] describe(Model model) {
    boolean isJ48 = model.classifier instanceof J48;
    return new Object[] {isJ48, isJ48 && ((J48) model.classifier).getUseLaplace()};
  }

  /** By node and class: each leaf's answer, from Weka's own arithmetic. */
  public static double[] leafAnswers(Model model) throws Exception {
    List<ClassifierTree> nodes = breadthFirst(Fields.get(ROOT, model.classifier));
    boolean laplace = ((J48) model.classifier).getUseLaplace();
    int classes = model.header.numClasses();
    double[] answers = new double[nodes.size() * classes];
    for (int node = 0, child = 1; node < nodes.size(); node++) {
      ClassifierTree tree = nodes.get(node);
      ClassifierSplitModel split = tree.getLocalModel();
      if (node == 0 || !Fields.<Boolean>get(Fields.TREE_IS_EMPTY, tree)) {
        for (int label = 0; label < classes; label++) {
          Distribution counts = split.distribution();
          answers[node * classes + label] = laplace ? counts.laplaceProb(label) : counts.prob(label);
        }
      }
      for (int branch = 0; !tree.isLeaf() && branch < tree.getSons().length; branch++, child++) {
        // This stands only for an empty child.
        for (int label = 0; label < classes; label++) {
          answers[child * classes + label] =
              laplace
                  ? split.classProbLaplace(label, null, branch)
                  : split.classProb(label, null, branch);
        }
      }
    }
    return answers;
  }

  public static Object[] arrays(Model model) {
    TreeExport tree = new TreeExport(model);
    return new Object[] {tree.parent, tree.kind, tree.column, tree.value, tree.share, tree.counts};
  }
}
