package wekapet.fast.smo;

import wekapet.bridge.Gateway;
import wekapet.fast.rows.Unsuitable;

/**
 * Sequential minimal optimisation for two classes (Keerthi et al., 2001, modification 1). It takes
 * the steps that Weka's BinarySMO takes, with the same arithmetic. A subclass keeps the support
 * vectors, of which those off their bounds are called free.
 */
abstract class PairSolver implements AutoCloseable {
  static final int NO_POINT = -1;

  /** SMO.m_Del: a multiplier that is within this share of a bound is put on it. */
  private static final double SNAP = 1000 * Double.MIN_VALUE;

  /** What is kept of a solution, to score new rows before the threshold is taken off. */
  interface Machine {
    /** {@code kernelValues} come from {@link SupportRows}, and are null for a linear kernel. */
    double output(NumericInputs.Row row, double[] kernelValues);
  }

  /** The points that limit the threshold from above and from below. */
  int up;

  int low;

  private double[] sign;
  private double[] limit;
  private double tolerance;
  private double epsilon;
  private double[] margin;
  private double[] alpha;
  /** The last known error of each point that is not free. */
  private double[] errors;

  private double upBound = -1;
  private double lowBound = 1;

  abstract Machine machine();

  @Override
  public abstract void close();

  /** A training point's score before the threshold is taken off. */
  abstract double output(int point);

  /** The same once the pair is solved. */
  double finalOutput(int point) {
    return output(point);
  }

  abstract double kernel(int one, int other);

  abstract boolean isFree(int point);

  abstract double freeError(int point);

  /** Takes in a step on two points, and adds its effect to the errors of the other free vectors. */
  abstract void shift(int one, double oneStep, int other, double otherStep);

  /** Notes where a step has left a point. Its coefficient is its multiplier with its sign. */
  abstract void place(int point, double coefficient, boolean isFree, double error);

  /** Sets {@link #up} and {@link #low} to the free vectors of least and greatest error. */
  abstract void findExtremes();

  /** Returns the threshold. Both signs must occur. {@code limit} is C times each point's weight. */
  double solve(double[] sign, double[] limit, double tolerance, double epsilon) {
    this.sign = sign;
    this.limit = limit;
    this.tolerance = tolerance;
    this.epsilon = epsilon;
    margin = new double[sign.length];
    alpha = new double[sign.length];
    errors = new double[sign.length];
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
    while (sweepAll()) {
      while (sweepFree()) {
        Gateway.stopIfAbandoned();
      }
    }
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
      if (isFree(point)) {
        changed |= examine(point);
        if (upBound > lowBound - 2 * tolerance) {
          return false;
        }
      }
    }
    return changed;
  }

  private double error(int point) {
    return isFree(point) ? freeError(point) : errors[point];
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
    if (isFree(point)) {
      double error = freeError(point);
      double below = lowBound - error;
      double above = error - upBound;
      return (below > 2 * tolerance || above > 2 * tolerance)
          && step(below > above ? low : up, point);
    }
    errors[point] = output(point) - sign[point];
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
    double k11 = kernel(one, one);
    double k12 = kernel(one, two);
    double k22 = kernel(two, two);
    if (!Double.isFinite(k11 + k12 + k22)) {
      throw new Unsuitable();
    }
    double errorOne = error(one);
    double errorTwo = error(two);
    double curvature = 2 * k12 - k11 - k22;
    double newTwo;
    if (curvature < 0) {
      double optimum = alpha[two] - sign[two] * (errorOne - errorTwo) / curvature;
      newTwo = optimum < floor ? floor : optimum > ceiling ? ceiling : optimum;
    } else {
      double[] outputs = {output(one), output(two)};
      double atFloor = objective(one, two, floor, outputs, k11, k12, k22);
      double atCeiling = objective(one, two, ceiling, outputs, k11, k12, k22);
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
    shift(one, stepOne, two, stepTwo);
    settle(one, newOne, errorOne + (stepOne * k11 + stepTwo * k12));
    settle(two, newTwo, errorTwo + (stepOne * k12 + stepTwo * k22));
    resetBounds(one, two);
    return true;
  }

  /** The dual objective, up to a constant, with the second multiplier at {@code second}. */
  private double objective(
      int one, int two, double second, double[] outputs, double k11, double k12, double k22) {
    double agreement = sign[one] * sign[two];
    double pullOne = sign[one] * alpha[one];
    double pullTwo = sign[two] * alpha[two];
    double restOne = outputs[0] - pullOne * k11 - pullTwo * k12;
    double restTwo = outputs[1] - pullOne * k12 - pullTwo * k22;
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
    place(point, sign[point] * value, value > 0 && value < limit[point], error);
  }

  private void resetBounds(int one, int two) {
    findExtremes();
    upBound = up < 0 ? Double.MAX_VALUE : freeError(up);
    lowBound = low < 0 ? -Double.MAX_VALUE : freeError(low);
    if (!isFree(one)) {
      widenBounds(one);
    }
    if (!isFree(two)) {
      widenBounds(two);
    }
    if (up < 0 || low < 0) {
      throw new Unsuitable();
    }
  }
}
