package wekapet.fast;

/**
 * Sequential minimal optimisation for two classes and a linear kernel (Keerthi et al., 2001,
 * modification 1). It takes the steps that Weka's BinarySMO takes, with the same arithmetic.
 */
final class PairSolver {
  /** SMO.m_Del: a multiplier that is within this share of a bound is put on it. */
  private static final double SNAP = 1000 * Double.MIN_VALUE;

  final double[] normal;

  private final SparseRows rows;
  private final int[] rowOf;
  private final double[] sign;
  private final double[] limit;
  private final double tolerance;
  private final double epsilon;
  private final double[] margin;
  private final double[] alpha;
  /** The last known error of each point that is not free. */
  private final double[] errors;

  private final FreeVectors free;
  private int up;
  private int low;
  private double upBound = -1;
  private double lowBound = 1;

  /** Both signs must occur. {@code limit} is C times each point's weight. */
  PairSolver(
      SparseRows rows,
      int[] rowOf,
      double[] sign,
      double[] limit,
      double tolerance,
      double epsilon) {
    this.rows = rows;
    this.rowOf = rowOf;
    this.sign = sign;
    this.limit = limit;
    this.tolerance = tolerance;
    this.epsilon = epsilon;
    margin = new double[limit.length];
    normal = new double[rows.width];
    alpha = new double[rowOf.length];
    errors = new double[rowOf.length];
    free = new FreeVectors(rows, rowOf);
    for (int point = 0; point < sign.length; point++) {
      margin[point] = SNAP * limit[point];
      if (sign[point] > 0) {
        up = point;
      } else {
        low = point;
      }
    }
    errors[up] = upBound;
    errors[low] = lowBound;
  }

  /** Fills {@link #normal} and returns the threshold. */
  double solve() {
    while (sweepAll()) {
      while (sweepFree()) {
        FastPaths.stopIfAbandoned();
      }
    }
    free.release();
    return (lowBound + upBound) / 2.0;
  }

  private boolean sweepAll() {
    boolean changed = false;
    for (int point = 0; point < alpha.length; point++) {
      changed |= examine(point);
    }
    return changed;
  }

  private boolean sweepFree() {
    boolean changed = false;
    for (int point = 0; point < alpha.length; point++) {
      if (free.contains(point)) {
        changed |= examine(point);
        if (upBound > lowBound - 2 * tolerance) {
          return false;
        }
      }
    }
    return changed;
  }

  private double error(int point) {
    return free.contains(point) ? free.error(point) : errors[point];
  }

  /** Whether a point on a bound belongs with those that limit the threshold from above. */
  private boolean limitsAbove(int point) {
    return (sign[point] > 0) == (alpha[point] == 0);
  }

  private void widenBounds(int point) {
    if (limitsAbove(point)) {
      if (errors[point] < upBound) {
        upBound = errors[point];
        up = point;
      }
    } else if (errors[point] > lowBound) {
      lowBound = errors[point];
      low = point;
    }
  }

  private boolean examine(int point) {
    if (free.contains(point)) {
      double error = free.error(point);
      double below = lowBound - error;
      double above = error - upBound;
      return (below > 2 * tolerance || above > 2 * tolerance)
          && step(below > above ? low : up, point);
    }
    errors[point] = rows.dot(rowOf[point], normal) - sign[point];
    widenBounds(point);
    if (limitsAbove(point)) {
      return lowBound - errors[point] > 2 * tolerance && step(low, point);
    }
    return errors[point] - upBound > 2 * tolerance && step(up, point);
  }

  private boolean step(int one, int two) {
    if (one == two) {
      return false;
    }
    boolean opposed = sign[one] != sign[two];
    double both = alpha[one] + alpha[two];
    double floor = Math.max(0, opposed ? alpha[two] - alpha[one] : both - limit[one]);
    double ceiling = Math.min(limit[two], opposed ? limit[one] + alpha[two] - alpha[one] : both);
    if (floor >= ceiling) {
      return false;
    }
    double k11 = rows.square(rowOf[one]);
    double k12 = rows.dot(rowOf[one], rowOf[two]);
    double k22 = rows.square(rowOf[two]);
    double errorOne = error(one);
    double errorTwo = error(two);
    double curvature = 2 * k12 - k11 - k22;
    double newTwo;
    if (curvature < 0) {
      double optimum = alpha[two] - sign[two] * (errorOne - errorTwo) / curvature;
      newTwo = optimum < floor ? floor : optimum > ceiling ? ceiling : optimum;
    } else {
      double atFloor = objective(one, two, floor, k11, k12, k22);
      double atCeiling = objective(one, two, ceiling, k11, k12, k22);
      newTwo =
          atFloor > atCeiling + epsilon ? floor
              : atFloor < atCeiling - epsilon ? ceiling : alpha[two];
    }
    if (Math.abs(newTwo - alpha[two]) < epsilon * (newTwo + alpha[two] + epsilon)) {
      return false;
    }
    newTwo = snapped(newTwo, two);
    double newOne = snapped(alpha[one] + sign[one] * sign[two] * (alpha[two] - newTwo), one);

    double stepOne = sign[one] * (newOne - alpha[one]);
    double stepTwo = sign[two] * (newTwo - alpha[two]);
    rows.addTo(normal, rowOf[one], stepOne);
    rows.addTo(normal, rowOf[two], stepTwo);
    free.shiftErrors(one, stepOne, two, stepTwo);
    settle(one, newOne, errorOne + (stepOne * k11 + stepTwo * k12));
    settle(two, newTwo, errorTwo + (stepOne * k12 + stepTwo * k22));
    resetBounds(one, two);
    return true;
  }

  /** The dual objective, up to a constant, with the second multiplier at {@code second}. */
  private double objective(int one, int two, double second, double k11, double k12, double k22) {
    double agreement = sign[one] * sign[two];
    double pullOne = sign[one] * alpha[one];
    double pullTwo = sign[two] * alpha[two];
    double restOne = rows.dot(rowOf[one], normal) - pullOne * k11 - pullTwo * k12;
    double restTwo = rows.dot(rowOf[two], normal) - pullOne * k12 - pullTwo * k22;
    double first = alpha[one] + agreement * alpha[two] - agreement * second;
    return first
        + second
        - 0.5 * k11 * first * first
        - 0.5 * k22 * second * second
        - agreement * k12 * first * second
        - sign[one] * first * restOne
        - sign[two] * second * restTwo;
  }

  private double snapped(double value, int point) {
    return value > limit[point] - margin[point] ? limit[point] : value <= margin[point] ? 0 : value;
  }

  private void settle(int point, double value, double error) {
    alpha[point] = value;
    errors[point] = error;
    free.place(point, value > 0 && value < limit[point], error);
  }

  private void resetBounds(int one, int two) {
    free.findExtremes();
    up = free.least;
    low = free.greatest;
    upBound = up < 0 ? Double.MAX_VALUE : free.error(up);
    lowBound = low < 0 ? -Double.MAX_VALUE : free.error(low);
    if (!free.contains(one)) {
      widenBounds(one);
    }
    if (!free.contains(two)) {
      widenBounds(two);
    }
    if (up < 0 || low < 0) {
      throw new FastPaths.Unsuitable();
    }
  }
}
