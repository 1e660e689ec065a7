package wekapet.trees;

import java.util.Arrays;
import java.util.stream.IntStream;
import wekapet.models.Model;
import wekapet.shapes.TreeReader;

/** The mixture of trees/smoothers/soft_routing.py, before its power, quick enough to search. */
final class SoftTree {
  private static final int MOST_REMEMBERED_BRANCHES = 64;

  private final TreeReader tree;
  private final int classes;
  private final int[] firstChild;
  private final int[] children;
  private final double[] totals;
  private final double[] estimates;
  /** Scratch: each node's part of its parent's weight for the row in hand. */
  private final double[] parts;

  /** Each node's children that split further. */
  private final int[][] inner;
  /**
   * By node and nominal value: the estimates of the leaves among its children, summed by part, and
   * then the parts of its inner children. Most rows repeat another's value.
   */
  private final double[][][] remembered;

  /** Each column's scale, then each column's offset. */
  private final double[] scales;

  private final double leastWeight;
  private final double[] nearness;
  private double leak;
  private double spread;
  private double blur;

  SoftTree(Model model, double[] scales, double leastWeight) {
    try {
      tree = new TreeReader(model);
    } catch (Exception unreadable) {
      throw new IllegalStateException(unreadable);
    }
    this.scales = scales;
    this.leastWeight = leastWeight;
    int size = tree.parent.length;
    classes = tree.counts.length / size;
    firstChild = new int[size];
    children = new int[size];
    totals = new double[size];
    parts = new double[size];
    estimates = new double[size * classes];
    int widest = 0;
    for (int node = size - 1; node >= 0; node--) {
      for (int label = 0; label < classes; label++) {
        totals[node] += tree.counts[node * classes + label];
      }
      if (node > 0) {
        firstChild[tree.parent[node]] = node;
        widest = Math.max(widest, ++children[tree.parent[node]]);
      }
    }
    nearness = new double[widest];
    inner = new int[size][];
    remembered = new double[size][][];
    for (int node = 0; node < size; node++) {
      boolean isNominal = children[node] > 0 && tree.kind[node] != TreeReader.THRESHOLD;
      if (isNominal && children[node] <= MOST_REMEMBERED_BRANCHES) {
        IntStream all = IntStream.range(firstChild[node], firstChild[node] + children[node]);
        inner[node] = all.filter(child -> children[child] > 0).toArray();
        remembered[node] = new double[children[node] + 1][];
      }
    }
  }

  void configure(double m, double leak, double spread, double blur) {
    this.leak = leak;
    this.spread = spread;
    this.blur = blur;
    for (double[][] byValue : remembered) {
      if (byValue != null) {
        Arrays.fill(byValue, null);
      }
    }
    for (int steps = 0; steps < nearness.length; steps++) {
      nearness[steps] = Math.exp(-steps / blur);
    }
    for (int label = 0; label < classes; label++) {
      estimates[label] = (tree.counts[label] + 1.0 / classes) / (totals[0] + 1);
    }
    for (int node = 1; node < totals.length; node++) {
      if (totals[node] > 0) {
        double scale = 1 / (totals[node] + m);
        for (int label = 0, above = tree.parent[node] * classes; label < classes; label++) {
          int at = node * classes + label;
          estimates[at] = (tree.counts[at] + m * estimates[above + label]) * scale;
        }
      }
    }
  }

  void addMixture(double[] row, double[] sum) {
    reach(0, 1, row, sum);
  }

  private void reach(int node, double weight, double[] row, double[] sum) {
    if (children[node] == 0 || weight < leastWeight) {
      for (int label = 0, at = node * classes; label < classes; label++) {
        sum[label] += weight * estimates[at + label];
      }
    } else if (remembered[node] != null) {
      double[] summary = summary(node, row[tree.column[node]]);
      for (int label = 0; label < classes; label++) {
        sum[label] += weight * summary[label];
      }
      for (int i = 0; i < inner[node].length; i++) {
        reach(inner[node][i], weight * summary[classes + i], row, sum);
      }
    } else {
      double unit = weight / divide(node, row[tree.column[node]]);
      for (int child = firstChild[node], end = child + children[node]; child < end; child++) {
        if (parts[child] > 0) {
          reach(child, unit * parts[child], row, sum);
        }
      }
    }
  }

  private double[] summary(int node, double cell) {
    int value = Double.isNaN(cell) ? children[node] : (int) cell;
    if (remembered[node][value] == null) {
      remembered[node][value] = summarise(node, cell);
    }
    return remembered[node][value];
  }

  private double[] summarise(int node, double cell) {
    double[] summary = new double[classes + inner[node].length];
    double unit = 1 / divide(node, cell);
    int next = classes;
    for (int child = firstChild[node], end = child + children[node]; child < end; child++) {
      if (children[child] > 0) {
        summary[next++] = unit * parts[child];
      } else if (parts[child] > 0) {
        for (int label = 0; label < classes; label++) {
          summary[label] += unit * parts[child] * estimates[child * classes + label];
        }
      }
    }
    return summary;
  }

  /** Sets the parts of the node's children for a row with this cell, and returns their sum. */
  private double divide(int node, double cell) {
    int first = firstChild[node];
    int end = first + children[node];
    double scale = scales[tree.column[node]];
    double everywhere = leak / totals[node] + spread;
    if (Double.isNaN(cell)) {
      Arrays.fill(parts, first, end, 1);
    } else if (tree.kind[node] == TreeReader.THRESHOLD) {
      double centre = tree.value[node] + scales[scales.length / 2 + tree.column[node]];
      parts[first] = 1 / (1 + Math.exp((cell - centre) / (blur * scale)));
      parts[first + 1] = 1 - parts[first];
    } else {
      for (int child = first, own = first + (int) cell; child < end; child++) {
        parts[child] = child == own ? 1 : scale * nearness[Math.abs(child - own)];
      }
    }
    double whole = 0;
    for (int child = first; child < end; child++) {
      parts[child] = totals[child] * (parts[child] + everywhere);
      whole += parts[child];
    }
    return whole;
  }
}
