package wekapet.shapes;

import static wekapet.shapes.Reading.field;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import weka.classifiers.Classifier;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.REPTree;
import weka.classifiers.trees.RandomTree;
import weka.classifiers.trees.j48.BinC45Split;
import weka.classifiers.trees.j48.ClassifierSplitModel;
import weka.classifiers.trees.j48.ClassifierTree;
import weka.classifiers.trees.j48.Distribution;
import weka.core.Instances;
import weka.core.Utils;
import wekapet.ID3;
import wekapet.inspect.Parts;
import wekapet.models.Model;
import wekapet.reflect.Reflection;

/** A J48, REPTree, RandomTree or ID3 as parallel arrays, as wekapet/trees/tree.py holds a tree. */
public final class TreeReader {
  private static final int EACH_VALUE = 1;
  public static final int THRESHOLD = 2;
  private static final int ONE_VALUE = 3;
  private static final int BELOW = 5;

  public int[] parent;
  public int[] kind;
  public int[] column;
  public double[] value;
  public double[] share;
  /** By node and class. Only J48 has them for inner nodes, as RandomTree keeps none. */
  public double[] counts;

  private double[][] answers;
  private int nextChild = 1;
  private final Instances header;
  private final boolean isRepTree;
  private final boolean isRegression;

  public TreeReader(Model model) throws Exception {
    header = model.header;
    isRepTree = model.classifier instanceof REPTree;
    isRegression = header.classAttribute().isNumeric();
    if (model.classifier instanceof J48) {
      readJ48((J48) model.classifier);
    } else if (model.classifier instanceof ID3) {
      readId3(model.classifier);
    } else {
      readRepOrRandomTree(model.classifier);
    }
  }

  /** Gives "tree", the name of the smoother that its leaves equal, their answers, and the arrays. */
  static Object[] read(Model model) throws Exception {
    Classifier classifier = model.classifier;
    String smoother = "WekasAnswers";
    if (classifier instanceof J48) {
      smoother = ((J48) classifier).getUseLaplace() ? "Laplace" : "Frequency";
    } else if (!(classifier instanceof ID3) && field(classifier, "m_zeroR") != null) {
      return Reading.none(Reading.NO_COLUMNS);
    } else if (abstains(classifier) && model.header.classAttribute().isNumeric()) {
      return Reading.none("with -U it may leave a number unpredicted");
    }
    TreeReader tree = new TreeReader(model);
    return new Object[] {"tree", smoother, Reading.flat(Arrays.asList(tree.answers)), tree.arrays()};
  }

  public static Object[] structure(Model model) throws Exception {
    return new TreeReader(model).arrays();
  }

  /** Counts the nodes and the leaves of a bag's trees, without taking the memory to read them. */
  public static int[] countInBag(Model model) {
    int[] count = new int[2];
    for (Object member : Parts.members(model)) {
      Classifier tree = ((Model) member).classifier;
      Object root = Reflection.get(tree, "m_Tree");
      if (tree instanceof J48) {
        count[0] += ((J48) tree).measureTreeSize();
        count[1] += ((J48) tree).measureNumLeaves();
      } else if (root != null && (tree instanceof REPTree || tree instanceof RandomTree)) {
        List<Object> nodes = breadthFirst(root, TreeReader::successors);
        count[0] += nodes.size();
        count[1] += nodes.stream().filter(node -> successors(node) == null).count();
      }
    }
    return count;
  }

  public static List<ClassifierTree> breadthFirst(ClassifierTree root) {
    return breadthFirst(root, node -> node.isLeaf() ? null : node.getSons());
  }

  private static <T> List<T> breadthFirst(T root, Function<T, T[]> childrenOf) {
    List<T> nodes = new ArrayList<>(Collections.singleton(root));
    for (int node = 0; node < nodes.size(); node++) {
      T[] children = childrenOf.apply(nodes.get(node));
      if (children != null) {
        Collections.addAll(nodes, children);
      }
    }
    return nodes;
  }

  private Object[] arrays() {
    return new Object[] {parent, kind, column, value, share, counts};
  }

  /** Makes room for this many nodes, each a leaf at first. */
  private void allocate(int size) {
    parent = new int[size];
    kind = new int[size];
    column = new int[size];
    value = new double[size];
    share = new double[size];
    counts = new double[size * header.numClasses()];
    answers = new double[size][header.numClasses()];
    Arrays.fill(column, -1);
    parent[0] = -1;
    share[0] = 1;
  }

  /** Makes a node test an attribute, and gives its first child. */
  private int split(int node, int attribute, int splitKind, double point, int branches) {
    column[node] = Reading.column(attribute, header);
    kind[node] = splitKind;
    value[node] = splitKind == EACH_VALUE ? 0 : point;
    Arrays.fill(parent, nextChild, nextChild + branches, node);
    nextChild += branches;
    return nextChild - branches;
  }

  private void setCounts(int node, double[] weights) {
    System.arraycopy(weights, 0, counts, node * weights.length, weights.length);
  }

  private void readJ48(J48 j48) throws Exception {
    List<ClassifierTree> nodes = breadthFirst(Reading.<ClassifierTree>field(j48, "m_root"));
    boolean laplace = j48.getUseLaplace();
    int classes = header.numClasses();
    allocate(nodes.size());
    for (int node = 0; node < nodes.size(); node++) {
      ClassifierTree tree = nodes.get(node);
      ClassifierSplitModel test = tree.getLocalModel();
      Distribution rows = test.distribution();
      boolean isEmpty = node > 0 && Reflection.<Boolean>get(tree, "m_isEmpty");
      for (int label = 0; label < classes; label++) {
        counts[node * classes + label] = rows.perClass(label);
        if (!isEmpty) {
          answers[node][label] = laplace ? rows.laplaceProb(label) : rows.prob(label);
        }
      }
      if (tree.isLeaf()) {
        continue;
      }
      int attribute = Reading.attribute(test);
      int ofLabels = test instanceof BinC45Split ? ONE_VALUE : EACH_VALUE;
      int splitKind = header.attribute(attribute).isNominal() ? ofLabels : THRESHOLD;
      ClassifierTree[] children = tree.getSons();
      int child = split(node, attribute, splitKind, Reading.splitPoint(test), children.length);
      for (int branch = 0; branch < children.length; branch++, child++) {
        if (!Reflection.<Boolean>get(children[branch], "m_isEmpty")) {
          share[child] = rows.perBag(branch) / rows.total();
          continue;
        }
        for (int label = 0; label < classes; label++) {
          answers[child][label] =
              laplace ? test.classProbLaplace(label, null, branch) : test.classProb(label, null, branch);
        }
      }
    }
  }

  /** No share of a missing value takes any branch. */
  private void readId3(Classifier id3) throws Exception {
    int[] tested = field(id3, "tested");
    double[][] rows = field(id3, "counts");
    allocate(tested.length);
    for (int node = 0; node < tested.length; node++) {
      double total = Math.max(1, Utils.sum(rows[node]));
      answers[node] = Arrays.stream(rows[node]).map(count -> count / total).toArray();
      if (tested[node] < 0) {
        setCounts(node, rows[node]);
      } else {
        split(node, tested[node], EACH_VALUE, 0, header.attribute(tested[node]).numValues());
      }
    }
  }

  private void readRepOrRandomTree(Classifier classifier) throws Exception {
    List<Object> nodes = breadthFirst(field(classifier, "m_Tree"), TreeReader::successors);
    allocate(nodes.size());
    for (int at = 0; at < nodes.size(); at++) {
      Object node = nodes.get(at);
      int attribute = field(node, "m_Attribute");
      double[] answer = answer(node);
      answers[at] = answer == null ? answers[at] : answer;
      if (attribute >= 0) {
        int splitKind = header.attribute(attribute).isNominal() ? EACH_VALUE : BELOW;
        int branches = Reading.<Object[]>field(node, "m_Successors").length;
        int child = split(at, attribute, splitKind, field(node, "m_SplitPoint"), branches);
        System.arraycopy(Reading.<double[]>field(node, "m_Prop"), 0, share, child, branches);
      } else if (answer != null) {
        setCounts(at, weights(node));
      } else if (at > 0 && !abstains(classifier)) {
        // An empty leaf leaves a known value to its parent, and adds nothing for a missing one.
        answers[at] = answers[parent[at]];
        share[at] = 0;
      }
    }
  }

  private static Object[] successors(Object node) {
    boolean isLeaf = Integer.valueOf(-1).equals(Reflection.get(node, "m_Attribute"));
    return isLeaf ? null : (Object[]) Reflection.get(node, "m_Successors");
  }

  private static boolean abstains(Classifier tree) {
    return tree instanceof RandomTree && ((RandomTree) tree).getAllowUnclassifiedInstances();
  }

  /** The node's own probabilities or mean, or null if it has none. */
  private double[] answer(Object node) throws Exception {
    double[] held = field(node, isRepTree ? "m_ClassProbs" : "m_ClassDistribution");
    if (held == null || isRepTree || isRegression) {
      return held;
    }
    if (Utils.sum(held) == 0) {
      return null;
    }
    double[] answer = held.clone();
    Utils.normalize(answer);
    return answer;
  }

  /** The weight of each class at a leaf or, for a numeric target, the weight of all its rows. */
  private double[] weights(Object node) throws Exception {
    double[] grown = field(node, isRepTree || isRegression ? "m_Distribution" : "m_ClassDistribution");
    double[] weights = isRegression ? new double[] {grown[1]} : grown.clone();
    if (isRepTree) {
      // The rows that were held out for pruning count in the leaves' answers too.
      double[] heldOut = field(node, "m_HoldOutDist");
      for (int label = 0; label < weights.length; label++) {
        weights[label] += heldOut[label];
      }
    }
    return weights;
  }
}
