package wekapet.fast.rows;

import java.lang.reflect.Field;
import java.util.Arrays;
import weka.classifiers.trees.j48.Distribution;
import weka.classifiers.trees.j48.NoSplit;
import weka.core.Utils;
import wekapet.reflect.Reflection;

/**
 * The weight of each class in each branch, as in J48's Distribution. Like it, this sums its margins
 * row by row, which rounds otherwise than summing the table would.
 */
public final class Tally {
  private static final Field PER_BRANCH = Reflection.field(Distribution.class, "m_perBag");
  private static final Field PER_CLASS = Reflection.field(Distribution.class, "m_perClass");
  private static final Field TOTAL = Reflection.field(Distribution.class, "totaL");

  public final double[][] table;
  public final double[] perBranch;
  public final double[] perClass;
  public double total;

  public Tally(int branches, int classes) {
    table = new double[branches][];
    for (int branch = 0; branch < branches; branch++) {
      table[branch] = new double[classes];
    }
    perBranch = new double[branches];
    perClass = new double[classes];
  }

  private Tally(double[] perClass, double total) {
    table = new double[][] {perClass};
    perBranch = new double[] {total};
    this.perClass = perClass;
    this.total = total;
  }

  public static Tally oneBranch(double[] perClass, double total) {
    return new Tally(perClass, total);
  }

  public void add(int branch, int label, double weight) {
    table[branch][label] += weight;
    perBranch[branch] += weight;
    perClass[label] += weight;
    total += weight;
  }

  void addShared(double[] shares, int label, double weight) {
    perClass[label] += weight;
    total += weight;
    for (int branch = 0; branch < shares.length; branch++) {
      table[branch][label] += shares[branch] * weight;
      perBranch[branch] += shares[branch] * weight;
    }
  }

  public double[] shares() {
    double[] shares = new double[perBranch.length];
    for (int branch = 0; branch < shares.length; branch++) {
      shares[branch] = perBranch[branch] / total;
    }
    return shares;
  }

  /** The weight of the class that Weka takes for the largest. */
  public double correct() {
    double most = 0;
    int largest = 0;
    for (int label = 0; label < perClass.length; label++) {
      if (Utils.gr(perClass[label], most)) {
        most = perClass[label];
        largest = label;
      }
    }
    return perClass[largest];
  }

  public double incorrect() {
    return total - correct();
  }

  public int largestBranch() {
    double most = 0;
    int largest = 0;
    for (int branch = 0; branch < perBranch.length; branch++) {
      if (Utils.grOrEq(perBranch[branch], most)) {
        most = perBranch[branch];
        largest = branch;
      }
    }
    return largest;
  }

  /** The classes that have any weight. The others add only zeros to an entropy. */
  public int[] presentClasses() {
    int[] present = new int[perClass.length];
    int count = 0;
    for (int label = 0; label < present.length; label++) {
      present[count] = label;
      count += perClass[label] > 0 ? 1 : 0;
    }
    return count == present.length ? present : Arrays.copyOf(present, count);
  }

  /** NoSplit copies the margins, so one {@code blank} serves for every leaf. */
  public NoSplit toLeaf(Distribution blank) {
    Reflection.set(blank, PER_CLASS, perClass);
    Reflection.set(blank, TOTAL, total);
    return new NoSplit(blank);
  }

  public Distribution toWeka() {
    Distribution distribution = new Distribution(table);
    Reflection.set(distribution, PER_BRANCH, perBranch);
    Reflection.set(distribution, PER_CLASS, perClass);
    Reflection.set(distribution, TOTAL, total);
    return distribution;
  }
}
