package wekapet.fast.rows;

import java.util.Random;

/** Orders rows as Instances does, with the numbers of java.util.Random but not its locking. */
public final class Shuffler extends Random {
  private static final long serialVersionUID = 1;
  private static final long MULTIPLIER = 0x5DEECE66DL;
  private static final long MASK = (1L << 48) - 1;

  private long state;

  public Shuffler(long seed) {
    super(0);
    state = (seed ^ MULTIPLIER) & MASK;
  }

  @Override
  protected int next(int bits) {
    state = state * MULTIPLIER + 0xBL & MASK;
    return (int) (state >>> 48 - bits);
  }

  /** The permutation of Instances.randomize. */
  public int[] shuffle(int[] order) {
    for (int i = order.length - 1; i > 0; i--) {
      swap(order, i, nextInt(i + 1));
    }
    return order;
  }

  /** The permutation of Instances.stratify: group the classes, then deal the rows round. */
  public static int[] stratify(int[] order, int[] labels, int folds) {
    int[] matches = new int[order.length];
    for (int grouped = 1; grouped < order.length; grouped++) {
      int label = labels[order[grouped - 1]];
      int count = 0;
      for (int i = grouped; i < order.length; i++) {
        matches[count] = i;
        count += (labels[order[i]] ^ label) - 1 >>> 31;
      }
      for (int i = 0; i < count; i++) {
        swap(order, grouped++, matches[i]);
      }
    }
    int[] dealt = matches;
    for (int fold = 0, filled = 0; fold < folds; fold++) {
      for (int i = fold; i < order.length; i += folds) {
        dealt[filled++] = order[i];
      }
    }
    return dealt;
  }

  private static void swap(int[] order, int one, int other) {
    int kept = order[one];
    order[one] = order[other];
    order[other] = kept;
  }
}
