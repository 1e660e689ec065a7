package wekapet.fast.ensembles;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.Arrays;
import weka.classifiers.trees.RandomTree;
import weka.core.Instances;
import weka.core.Utils;
import wekapet.reflect.Reflection;

/**
 * The nodes of a RandomTree, as arrays. A node is a number, and the children of a node are
 * consecutive. Only the class weights that are not zero are held.
 */
final class FlatTree {
  static final int ROOT = 0;

  private static final Field WEKAS_ROOT = Reflection.field(RandomTree.class, "m_Tree");
  private static final Class<?> NODE = WEKAS_ROOT.getType();
  private static final Constructor<?> NEW_NODE = NODE.getDeclaredConstructors()[0];
  private static final Field CHILDREN = Reflection.field(NODE, "m_Successors");
  private static final Field ATTRIBUTE = Reflection.field(NODE, "m_Attribute");
  private static final Field THRESHOLD = Reflection.field(NODE, "m_SplitPoint");
  private static final Field SHARES = Reflection.field(NODE, "m_Prop");
  private static final Field CLASSES = Reflection.field(NODE, "m_ClassDistribution");
  private static final int LEAF = -1;
  private static final int NO_WEIGHTS = -1;

  static {
    NEW_NODE.setAccessible(true);
  }

  private final int classes;
  /** By attribute: its number of values, or zero if it is numeric. */
  private final int[] valueCounts;

  private int size;
  private int[] attributes = {};
  private int[] firstChildren = {};
  private double[] thresholds = {};
  /** Each node's share of its parent's weight. */
  private double[] shares = {};
  /** Each node's range in {@link #labels} and {@link #weights}. */
  private int[] weightsFrom = {};

  private int[] weightsTo = {};
  private int weightCount;
  private int[] labels = {};
  private double[] weights = {};

  FlatTree(Instances header) {
    classes = header.numClasses();
    valueCounts = new int[header.numAttributes()];
    Arrays.setAll(valueCounts, attribute -> header.attribute(attribute).numValues());
  }

  /** A copy with no room to spare. */
  FlatTree(FlatTree other) {
    classes = other.classes;
    valueCounts = other.valueCounts;
    takeNodes(other, other.size);
    labels = Arrays.copyOf(other.labels, other.weightCount);
    weights = Arrays.copyOf(other.weights, other.weightCount);
  }

  private void takeNodes(FlatTree source, int capacity) {
    attributes = Arrays.copyOf(source.attributes, capacity);
    firstChildren = Arrays.copyOf(source.firstChildren, capacity);
    thresholds = Arrays.copyOf(source.thresholds, capacity);
    shares = Arrays.copyOf(source.shares, capacity);
    weightsFrom = Arrays.copyOf(source.weightsFrom, capacity);
    weightsTo = Arrays.copyOf(source.weightsTo, capacity);
  }

  /** Leaves only the root, as a leaf. */
  void clear() {
    size = 0;
    weightCount = 0;
    addLeaves(1);
  }

  /** Adds leaves that no row has reached, and returns the first. */
  private int addLeaves(int count) {
    if (size + count > attributes.length) {
      takeNodes(this, Math.multiplyExact(2, size + count));
    }
    for (int node = size; node < size + count; node++) {
      attributes[node] = LEAF;
      weightsFrom[node] = NO_WEIGHTS;
    }
    size += count;
    return size - count;
  }

  /** Gives a leaf a test and a child for each share, and returns the first child. */
  int split(int node, int attribute, double threshold, double[] branchShares) {
    int first = addLeaves(branchShares.length);
    attributes[node] = attribute;
    thresholds[node] = threshold;
    firstChildren[node] = first;
    System.arraycopy(branchShares, 0, shares, first, branchShares.length);
    return first;
  }

  void setClassWeights(int node, double[] byClass) {
    if (weightCount + classes > labels.length) {
      labels = Arrays.copyOf(labels, Math.multiplyExact(2, weightCount + classes));
      weights = Arrays.copyOf(weights, labels.length);
    }
    int end = weightCount;
    for (int label = 0; label < byClass.length; label++) {
      labels[end] = label;
      weights[end] = byClass[label];
      long bits = Double.doubleToRawLongBits(byClass[label]);
      end += (int) ((bits | -bits) >>> 63);
    }
    weightsFrom[node] = weightCount;
    weightsTo[node] = end;
    weightCount = end;
  }

  /** Adds what RandomTree.distributionForInstance gives for a row, with no -U. */
  void addAnswer(double[] row, double[] sums) {
    int node = descend(ROOT, row);
    double total = attributes[node] == LEAF ? totalWeight(node) : 0;
    if (total > 0) {
      for (int at = weightsFrom[node]; at < weightsTo[node]; at++) {
        sums[labels[at]] += weights[at] / total;
      }
      return;
    }
    double[] answer = answer(ROOT, row);
    for (int label = 0; label < sums.length; label++) {
      sums[label] += answer[label];
    }
  }

  /** Stops at a leaf, or at a test whose value is missing. */
  private int descend(int node, double[] row) {
    while (attributes[node] != LEAF && !Double.isNaN(row[attributes[node]])) {
      node = child(node, row);
    }
    return node;
  }

  private int child(int node, double[] row) {
    double value = row[attributes[node]];
    boolean isNumeric = valueCounts[attributes[node]] == 0;
    return firstChildren[node] + (!isNumeric ? (int) value : value < thresholds[node] ? 0 : 1);
  }

  private int branches(int node) {
    return valueCounts[attributes[node]] == 0 ? 2 : valueCounts[attributes[node]];
  }

  private double totalWeight(int node) {
    double total = 0;
    for (int at = weightsFrom[node]; at != NO_WEIGHTS && at < weightsTo[node]; at++) {
      total += weights[at];
    }
    return total;
  }

  /** Null for a leaf that no row reached. */
  private double[] answer(int node, double[] row) {
    double[] answer = null;
    if (attributes[node] != LEAF) {
      boolean isMissing = Double.isNaN(row[attributes[node]]);
      answer = isMissing ? blend(node, row) : answer(child(node, row), row);
    }
    if (answer == null && weightsFrom[node] != NO_WEIGHTS) {
      answer = classWeights(node);
      Utils.normalize(answer);
    }
    return answer;
  }

  private double[] blend(int node, double[] row) {
    double[] blend = new double[classes];
    for (int child = firstChildren[node]; child < firstChildren[node] + branches(node); child++) {
      double[] answer = answer(child, row);
      for (int label = 0; answer != null && label < classes; label++) {
        blend[label] += shares[child] * answer[label];
      }
    }
    return blend;
  }

  private double[] classWeights(int node) {
    double[] byClass = new double[classes];
    for (int at = weightsFrom[node]; at < weightsTo[node]; at++) {
      byClass[labels[at]] = weights[at];
    }
    return byClass;
  }

  /** Gives a RandomTree this tree, in Weka's own nodes. */
  void copyInto(RandomTree owner) throws ReflectiveOperationException {
    WEKAS_ROOT.set(owner, toWeka(ROOT, owner));
  }

  private Object toWeka(int node, RandomTree owner) throws ReflectiveOperationException {
    Object target = NEW_NODE.newInstance(owner);
    if (weightsFrom[node] != NO_WEIGHTS) {
      CLASSES.set(target, classWeights(node));
    }
    if (attributes[node] != LEAF) {
      int first = firstChildren[node];
      Object[] children = (Object[]) Array.newInstance(NODE, branches(node));
      for (int branch = 0; branch < children.length; branch++) {
        children[branch] = toWeka(first + branch, owner);
      }
      CHILDREN.set(target, children);
      ATTRIBUTE.setInt(target, attributes[node]);
      THRESHOLD.setDouble(target, thresholds[node]);
      SHARES.set(target, Arrays.copyOfRange(shares, first, first + children.length));
    }
    return target;
  }
}
