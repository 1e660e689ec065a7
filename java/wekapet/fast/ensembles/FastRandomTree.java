package wekapet.fast.ensembles;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.classifiers.trees.RandomTree;
import weka.core.Instances;
import weka.core.Utils;
import wekapet.fast.FastPaths;
import wekapet.fast.Fields;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.Shuffler;
import wekapet.fast.rows.TrainingRows;

/**
 * Repeats RandomTree.buildClassifier on row numbers and coded columns, and builds Weka's own nodes.
 * The result is a stock RandomTree, which serialises to the bytes that Weka's own would.
 */
public final class FastRandomTree {
  private static final Field ROOT = Fields.of(RandomTree.class, "m_Tree");
  private static final Field HEADER = Fields.of(RandomTree.class, "m_Info");
  private static final Field ZERO_R = Fields.of(RandomTree.class, "m_zeroR");
  private static final Field DECREASES = Fields.of(RandomTree.class, "m_impurityDecreasees");
  private static final Class<?> NODE = ROOT.getType();
  private static final Constructor<?> NEW_NODE = Fields.constructor(NODE, RandomTree.class);
  private static final Field CHILDREN = Fields.of(NODE, "m_Successors");
  private static final Field ATTRIBUTE = Fields.of(NODE, "m_Attribute");
  private static final Field THRESHOLD = Fields.of(NODE, "m_SplitPoint");
  private static final Field SHARES = Fields.of(NODE, "m_Prop");
  private static final Field CLASSES = Fields.of(NODE, "m_ClassDistribution");

  private final Instances table;
  private final Columns columns;
  private final CountedNode.Workspace counting;
  private final WeighedNode.Workspace weighing;
  /** The columns, in the order that the draws so far have left them in. */
  private final int[] window;

  private RandomTree tree;
  private Shuffler random;

  /** One of these can grow many trees on rows of the same table, one after another. */
  FastRandomTree(TrainingRows train) {
    table = train.table;
    columns = train.columns();
    counting = new CountedNode.Workspace(columns);
    weighing = new WeighedNode.Workspace(columns);
    window = new int[columns.width];
  }

  public static Classifier fit(Classifier stock, TrainingRows train) throws Exception {
    if (!suits(stock)) {
      return null;
    }
    RowSet rows = RowSet.labelled(train.columns(), train.rows, null);
    new FastRandomTree(train).grow((RandomTree) stock, rows);
    return stock;
  }

  static boolean suits(Classifier stock) {
    return stock.getClass() == RandomTree.class && ((RandomTree) stock).getNumFolds() <= 0;
  }

  void grow(RandomTree stock, RowSet rows) throws ReflectiveOperationException {
    if (rows.size == 0) {
      throw new FastPaths.Unsuitable();
    }
    tree = stock;
    if (tree.getComputeImpurityDecreases()) {
      Fields.set(DECREASES, tree, new double[table.numAttributes()][2]);
    }
    tree.setKValue(Math.min(tree.getKValue(), columns.width));
    if (tree.getKValue() < 1) {
      tree.setKValue((int) Utils.log2(columns.width) + 1);
    }
    // Instances.getRandomNumberGenerator mixes the text of one row into the seed.
    int row = rows.rows[new Shuffler(tree.getSeed()).nextInt(rows.size)];
    random = new Shuffler((long) columns.hashOfText(table, row) + tree.getSeed());
    Arrays.setAll(window, column -> column);
    Object root = NEW_NODE.newInstance(tree);
    fill(root, new WeighedNode(weighing, rows, rows.classes().perClass), 0);
    Fields.set(ROOT, tree, root);
    Fields.set(HEADER, tree, new Instances(table, 0));
    Fields.set(ZERO_R, tree, null);
  }

  /** Makes one of Weka's nodes the root of a subtree. Returns whether it keeps class weights. */
  private boolean fill(Object target, RandomNode node, int depth)
      throws ReflectiveOperationException {
    if (node.isEmpty()) {
      return false;
    }
    double[] classes = node.classes;
    RandomNode[] parts = mustBeLeaf(classes, depth) ? null : split(target, node.prepared(counting));
    boolean keepsClasses = parts == null;
    if (parts != null) {
      Object[] children = (Object[]) Array.newInstance(NODE, parts.length);
      for (int i = 0; i < parts.length; i++) {
        children[i] = NEW_NODE.newInstance(tree);
        keepsClasses |= !fill(children[i], parts[i], depth + 1);
      }
      CHILDREN.set(target, children);
    }
    if (keepsClasses) {
      CLASSES.set(target, classes);
    }
    return keepsClasses;
  }

  private boolean mustBeLeaf(double[] classes, int depth) {
    double total = 0;
    double most = classes[0];
    for (double weight : classes) {
      total += weight;
      most = weight > most ? weight : most;
    }
    return total < 2 * tree.getMinNum()
        || Utils.eq(most, total)
        || tree.getMaxDepth() > 0 && depth >= tree.getMaxDepth();
  }

  /** Gives Weka's node the best test among some random columns. Null if no column gains. */
  private RandomNode[] split(Object target, RandomNode node) throws IllegalAccessException {
    FastPaths.stopIfAbandoned();
    double bestGain = -Double.MAX_VALUE;
    int best = 0;
    int wanted = tree.getKValue();
    for (int left = window.length; left > 0 && (wanted-- > 0 || !Utils.gr(bestGain, 0)); left--) {
      int drawn = random.nextInt(left);
      int column = window[drawn];
      window[drawn] = window[left - 1];
      window[left - 1] = column;
      double gain = node.gain(column, bestGain);
      if (gain > bestGain || gain == bestGain && column < best && !tree.getBreakTiesRandomly()) {
        bestGain = gain;
        best = column;
        node.keepLastSplit();
      }
    }
    if (!Utils.gr(bestGain, 0)) {
      return null;
    }
    if (tree.getComputeImpurityDecreases()) {
      double[] sumAndCount = tree.getImpurityDecreases()[columns.attribute(best)];
      sumAndCount[0] += bestGain;
      sumAndCount[1]++;
    }
    RandomNode[] parts = node.divide(best);
    ATTRIBUTE.setInt(target, columns.attribute(best));
    SHARES.set(target, node.shares);
    if (columns.isNumeric(best)) {
      THRESHOLD.setDouble(target, node.threshold(columns.values[best]));
    }
    return parts;
  }
}
