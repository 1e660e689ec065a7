package wekapet.fast.smo;

/**
 * Solves a pair of classes with a kernel that is not linear. It asks for the kernel's values in
 * Weka's order, since that decides both how their sums round and what {@link CacheReplay} holds.
 */
final class KernelSolver extends PairSolver {
  private final KernelRows kernel;
  private final SupportRows shared;
  private final int[] rowOf;
  private final SlotList supports;
  private final SlotList free;
  /** By slot: the multiplier with its class's sign, and the error of a free vector. */
  private final double[] coefficients;

  private final double[] errors;

  KernelSolver(SupportRows shared, int[] rowOf) {
    this.shared = shared;
    this.rowOf = rowOf;
    kernel = new KernelRows(shared.rows, shared.function, rowOf);
    supports = new SlotList(rowOf.length);
    free = new SlotList(rowOf.length);
    coefficients = new double[rowOf.length];
    errors = new double[rowOf.length];
  }

  @Override
  Machine machine() {
    int[] places = new int[supports.size];
    double[] factors = new double[supports.size];
    for (int i = 0; i < places.length; i++) {
      int slot = supports.slots[places.length - 1 - i];
      places[i] = shared.placeOf(rowOf[kernel.pointAt[slot]]);
      factors[i] = coefficients[slot];
    }
    return (row, kernelValues) -> weightedSum(factors, places, kernelValues);
  }

  private static double weightedSum(double[] factors, int[] places, double[] values) {
    double sum = 0;
    for (int i = 0; i < places.length; i++) {
      sum += factors[i] * values[places[i]];
    }
    return sum;
  }

  @Override
  public void close() {
    kernel.release();
  }

  @Override
  double output(int point) {
    KernelRows.Row row = kernel.row(point, 0);
    if (kernel.answersAreFinal()) {
      return sumOverSupports(kernel.finalAnswers(row, supports.contains));
    }
    int[] slots = supports.slots;
    double sum = 0;
    for (int at = supports.size - 1; at >= 0; at--) {
      sum += coefficients[slots[at]] * kernel.throughCache(row, slots[at]);
    }
    return sum;
  }

  /** Weka treats the training rows as new ones when it calibrates, and so bypasses its cache. */
  @Override
  double finalOutput(int point) {
    return sumOverSupports(kernel.row(point, 0).values);
  }

  private double sumOverSupports(double[] values) {
    int[] slots = supports.slots;
    double sum = 0;
    for (int at = supports.size - 1; at >= 0; at--) {
      sum += coefficients[slots[at]] * values[slots[at]];
    }
    return sum;
  }

  @Override
  double kernel(int one, int other) {
    return kernel.single(one, other);
  }

  @Override
  boolean isFree(int point) {
    return kernel.slotOf[point] != KernelRows.NO_SLOT && free.contains[kernel.slotOf[point]];
  }

  @Override
  double freeError(int point) {
    return errors[kernel.slotOf[point]];
  }

  @Override
  void shift(int one, double oneStep, int other, double otherStep) {
    int oneSlot = kernel.enter(one);
    int otherSlot = kernel.enter(other);
    if (free.size == 0) {
      return;
    }
    KernelRows.Row first = kernel.row(one, 0);
    KernelRows.Row second = kernel.row(other, 1);
    int[] slots = free.slots;
    for (int at = free.size - 1; at >= 0; at--) {
      int slot = slots[at];
      if (slot != oneSlot && slot != otherSlot) {
        errors[slot] +=
            oneStep * kernel.throughCache(first, slot)
                + otherStep * kernel.throughCache(second, slot);
      }
    }
  }

  @Override
  void place(int point, double coefficient, boolean isFree, double error) {
    int slot = kernel.slotOf[point];
    coefficients[slot] = coefficient;
    errors[slot] = error;
    supports.set(slot, coefficient != 0);
    free.set(slot, isFree);
  }

  @Override
  void findExtremes() {
    double lowest = Double.MAX_VALUE;
    double highest = -Double.MAX_VALUE;
    up = NO_POINT;
    low = NO_POINT;
    for (int at = free.size - 1; at >= 0; at--) {
      int slot = free.slots[at];
      if (errors[slot] < lowest) {
        lowest = errors[slot];
        up = kernel.pointAt[slot];
      }
      if (errors[slot] > highest) {
        highest = errors[slot];
        low = kernel.pointAt[slot];
      }
    }
  }

  /** Weka's SMOset, which is read from its newest member to its oldest. Here the newest is last. */
  private static final class SlotList {
    final int[] slots;
    final boolean[] contains;
    int size;

    SlotList(int capacity) {
      slots = new int[capacity];
      contains = new boolean[capacity];
    }

    void set(int slot, boolean isMember) {
      if (isMember && !contains[slot]) {
        slots[size++] = slot;
      } else if (!isMember && contains[slot]) {
        int at = --size;
        while (slots[at] != slot) {
          at--;
        }
        System.arraycopy(slots, at + 1, slots, at, size - at);
      }
      contains[slot] = isMember;
    }
  }
}
