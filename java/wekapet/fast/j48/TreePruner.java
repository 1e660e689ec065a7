package wekapet.fast.j48;

import weka.classifiers.trees.j48.Stats;
import weka.core.Utils;
import wekapet.bridge.Gateway;
import wekapet.fast.rows.RowSet;
import wekapet.fast.rows.Tally;

/** Collapses and prunes as C45PruneableClassifierTree does. */
final class TreePruner {
  private static final int SMALL_LEAF = 64;

  private final float confidence;
  private final boolean raise;
  /** The errors that are added to a small leaf, by its whole weight and errors; 0 until needed. */
  private final double[][] added = new double[SMALL_LEAF][];

  TreePruner(float confidence, boolean raise) {
    this.confidence = confidence;
    this.raise = raise;
  }

  static void collapse(GrownNode node) {
    if (node.split == null) {
      return;
    }
    if (node.errors >= node.tally.incorrect() - 1e-3) {
      node.makeLeaf();
      return;
    }
    for (GrownNode child : node.children) {
      collapse(child);
    }
  }

  void prune(GrownNode root) {
    prune(root, false);
  }

  /** Rows {@code areCounts} if their weights are whole and no value is missing. */
  private void prune(GrownNode node, boolean areCounts) {
    double asLeaf = estimate(node.tally);
    if (node.split == null) {
      node.errors = asLeaf;
      return;
    }
    Gateway.stopIfAbandoned();
    areCounts = areCounts || raise && !node.rows.hasMissingValues() && node.rows.hasWholeWeights();
    node.errors = 0;
    for (GrownNode child : node.children) {
      prune(child, areCounts);
      node.errors += child.errors;
    }
    int branch = node.tally.largestBranch();
    GrownNode largest = node.children[branch];
    double raised = Double.MAX_VALUE;
    if (raise && largest.split == null && areCounts) {
      // The largest branch is a leaf, and would have the node's own counts.
      raised = asLeaf;
    } else if (raise) {
      ColumnSplit split = node.split;
      RowSet sent =
          areCounts ? node.rows.outside(split.column, split.lastLowCode, branch) : node.rows;
      raised = estimate(largest, sent, areCounts);
    }
    if (Utils.smOrEq(asLeaf, node.errors + 0.1) && Utils.smOrEq(asLeaf, raised + 0.1)) {
      node.makeLeaf();
      node.errors = asLeaf;
    } else if (Utils.smOrEq(raised, node.errors + 0.1)) {
      node.split = largest.split;
      node.children = largest.children;
      refill(node, node.rows);
      prune(node, areCounts);
    }
    node.rows = null;
  }

  /**
   * The estimated errors of a pruned subtree if it were given these rows. Counts add up alike in
   * any order, so there the rows may be {@code besideItsOwn}, which then need not be sent down.
   */
  private double estimate(GrownNode node, RowSet rows, boolean besideItsOwn) {
    if (rows.size == 0) {
      return besideItsOwn ? node.errors : 0;
    }
    if (node.split == null) {
      return estimate(besideItsOwn ? rows.classesWith(node.tally) : rows.classes());
    }
    RowSet[] parts = rows.divide(node.split.branchesOf(rows), node.split.branches, null);
    double errors = 0;
    for (int i = 0; i < parts.length; i++) {
      errors += estimate(node.children[i], parts[i], besideItsOwn);
    }
    return errors;
  }

  private double estimate(Tally leaf) {
    if (Utils.eq(leaf.total, 0)) {
      return 0;
    }
    double wrong = leaf.incorrect();
    int weight = (int) leaf.total;
    if (weight >= SMALL_LEAF || weight != leaf.total || wrong != (int) wrong) {
      return wrong + Stats.addErrs(leaf.total, wrong, confidence);
    }
    if (added[weight] == null) {
      added[weight] = new double[weight + 1];
    }
    if (added[weight][(int) wrong] == 0) {
      added[weight][(int) wrong] = Stats.addErrs(weight, wrong, confidence);
    }
    return wrong + added[weight][(int) wrong];
  }

  private static void refill(GrownNode node, RowSet rows) {
    if (node.split == null) {
      node.tally = rows.classes();
      node.isEmpty &= Utils.eq(node.tally.total, 0);
      return;
    }
    node.rows = rows;
    int[] branchOf = node.split.branchesOf(rows);
    node.tally = rows.tally(branchOf, node.split.branches);
    RowSet[] parts = rows.divide(branchOf, node.split.branches, node.tally);
    for (int i = 0; i < parts.length; i++) {
      refill(node.children[i], parts[i]);
    }
  }
}
