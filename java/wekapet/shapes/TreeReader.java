package wekapet.shapes;

import static wekapet.shapes.Reading.field;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.Classifier;
import weka.classifiers.trees.REPTree;
import weka.classifiers.trees.RandomTree;
import weka.core.Instances;
import weka.core.Utils;

/** Reads a REPTree, RandomTree or ID3 breadth first, as wekapet/trees/tree.py holds a tree. */
public final class TreeReader {
  private static final int LEAF = 0;
  private static final int EACH_VALUE = 1;
  private static final int BELOW = 5;

  private final Instances header;
  private final boolean isRepTree;
  private final boolean isRegression;

  private TreeReader(Classifier classifier, Instances header) {
    this.header = header;
    isRepTree = classifier instanceof REPTree;
    isRegression = header.classAttribute().isNumeric();
  }

  /**
   * Gives "tree", a row of (parent, kind, column, threshold, share) for each node, and each node's
   * training weights and answer. Only a leaf has weights, as RandomTree keeps no others.
   */
  public static Object[] read(Classifier classifier, Instances header) throws Exception {
    TreeReader reader = new TreeReader(classifier, header);
    boolean abstains = !reader.isRepTree && ((RandomTree) classifier).getAllowUnclassifiedInstances();
    Object root = field(classifier, "m_Tree");
    if (field(classifier, "m_zeroR") != null) {
      return Reading.none(Reading.NO_COLUMNS);
    } else if (abstains && reader.isRegression) {
      return Reading.none("with -U it may leave a number unpredicted");
    }
    return reader.arrays(root, abstains);
  }

  /** Gives the same arrays for ID3, in which no share of a missing value takes any branch. */
  public static Object[] readId3(Classifier id3, Instances header) throws Exception {
    int[] tested = field(id3, "tested");
    double[][] counts = field(id3, "counts");
    List<double[]> rows = new ArrayList<>();
    List<double[]> leafCounts = new ArrayList<>();
    List<double[]> answers = new ArrayList<>();
    rows.add(new double[] {-1, LEAF, -1, 0, 1});
    for (int at = 0; at < tested.length; at++) {
      double total = Math.max(1, Utils.sum(counts[at]));
      answers.add(Arrays.stream(counts[at]).map(count -> count / total).toArray());
      leafCounts.add(tested[at] < 0 ? counts[at] : new double[header.numClasses()]);
      if (tested[at] >= 0) {
        rows.get(at)[1] = EACH_VALUE;
        rows.get(at)[2] = Reading.column(tested[at], header);
        for (int value = 0; value < header.attribute(tested[at]).numValues(); value++) {
          rows.add(new double[] {at, LEAF, -1, 0, 0});
        }
      }
    }
    return new Object[] {
      "tree", Reading.flat(rows), Reading.flat(leafCounts), Reading.flat(answers)
    };
  }

  private Object[] arrays(Object root, boolean abstains) throws Exception {
    List<Object> nodes = new ArrayList<>();
    List<double[]> rows = new ArrayList<>();
    List<double[]> counts = new ArrayList<>();
    List<double[]> answers = new ArrayList<>();
    double[] zeros = new double[header.numClasses()];
    nodes.add(root);
    rows.add(new double[] {-1, LEAF, -1, 0, 1});
    for (int at = 0; at < nodes.size(); at++) {
      Object node = nodes.get(at);
      double[] row = rows.get(at);
      int attribute = field(node, "m_Attribute");
      double[] answer = answer(node);
      if (answer == null && attribute < 0 && at > 0 && !abstains) {
        // An empty leaf leaves a known value to its parent, and adds nothing for a missing one.
        answer = answers.get((int) row[0]);
        row[4] = 0;
      }
      answers.add(answer == null ? zeros : answer);
      counts.add(attribute < 0 && answer(node) != null ? weights(node) : zeros);
      if (attribute >= 0) {
        boolean isNominal = header.attribute(attribute).isNominal();
        row[1] = isNominal ? EACH_VALUE : BELOW;
        row[2] = Reading.column(attribute, header);
        row[3] = isNominal ? 0 : Reading.<Double>field(node, "m_SplitPoint");
        Object[] children = field(node, "m_Successors");
        double[] shares = field(node, "m_Prop");
        for (int branch = 0; branch < children.length; branch++) {
          nodes.add(children[branch]);
          rows.add(new double[] {at, LEAF, -1, 0, shares[branch]});
        }
      }
    }
    return new Object[] {"tree", Reading.flat(rows), Reading.flat(counts), Reading.flat(answers)};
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
