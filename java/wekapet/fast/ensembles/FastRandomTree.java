package wekapet.fast.ensembles;

import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.classifiers.trees.RandomTree;
import weka.core.Instances;
import weka.core.Utils;
import wekapet.bridge.Gateway;
import wekapet.fast.rows.Columns;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.Shuffler;
import wekapet.fast.rows.TrainingRows;
import wekapet.fast.rows.Unsuitable;
import wekapet.reflect.Reflection;

/**
 * Repeats RandomTree.buildClassifier on row numbers and coded columns, and builds Weka's own nodes.
 * The result is a stock RandomTree, which serialises to the bytes that Weka's own would.
 */
public final class FastRandomTree {
  private static final int NO_COLUMN = -1;

  private final FlatTree nodes;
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
    nodes = new FlatTree(table);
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
    growFlat(stock, rows).copyInto(stock);
    Reflection.set(stock, "m_Info", new Instances(table, 0));
    Reflection.set(stock, "m_zeroR", null);
  }

  /** Grows a tree with this one's options and seed. The next call overwrites the result. */
  FlatTree growFlat(RandomTree stock, RowSet rows) {
    if (rows.size == 0) {
      throw new Unsuitable();
    }
    tree = stock;
    if (tree.getComputeImpurityDecreases()) {
      Reflection.set(tree, "m_impurityDecreasees", new double[table.numAttributes()][2]);
    }
    tree.setKValue(Math.min(tree.getKValue(), columns.width));
    if (tree.getKValue() < 1) {
      tree.setKValue((int) Utils.log2(columns.width) + 1);
    }
    // Instances.getRandomNumberGenerator mixes the text of one row into the seed.
    int row = rows.rows[new Shuffler(tree.getSeed()).nextInt(rows.size)];
    random = new Shuffler((long) columns.hashOfText(table, row) + tree.getSeed());
    Arrays.setAll(window, column -> column);
    nodes.clear();
    fill(FlatTree.ROOT, new WeighedNode(weighing, rows, rows.classes().perClass), 0);
    return nodes;
  }

  /** Makes a new leaf the root of a subtree. Returns whether it keeps class weights. */
  private boolean fill(int target, RandomNode rows, int depth) {
    if (rows == null) {
      return false;
    }
    boolean keepsClasses = true;
    if (!mustBeLeaf(rows.classes, depth)) {
      RandomNode node = rows.prepared(counting);
      int column = bestColumn(node);
      keepsClasses = column == NO_COLUMN || !split(target, node, column, depth);
    }
    if (keepsClasses) {
      nodes.setClassWeights(target, rows.classes);
    }
    return keepsClasses;
  }

  /** Returns whether every child keeps class weights. */
  private boolean split(int target, RandomNode node, int column, int depth) {
    RandomNode[] parts = node.divide(column);
    double threshold =
        columns.isNumeric(column) ? node.threshold(columns.values[column]) : Double.NaN;
    int first = nodes.split(target, columns.attribute(column), threshold, node.shares);
    boolean allKeep = true;
    for (int branch = 0; branch < parts.length; branch++) {
      allKeep &= fill(first + branch, parts[branch], depth + 1);
      parts[branch] = null;
    }
    return allKeep;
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

  /** The best among some random columns, if any gains. The node keeps that column's split. */
  private int bestColumn(RandomNode node) {
    Gateway.stopIfAbandoned();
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
      return NO_COLUMN;
    }
    if (tree.getComputeImpurityDecreases()) {
      double[] sumAndCount = tree.getImpurityDecreases()[columns.attribute(best)];
      sumAndCount[0] += bestGain;
      sumAndCount[1]++;
    }
    return best;
  }
}
