package wekapet.fast.functions;

import java.util.Arrays;
import wekapet.bridge.Gateway;
import wekapet.fast.rows.Unsuitable;

/**
 * The matrix L D L' with which Weka's Optimization models curvature: its updateCholeskyFactor and
 * solveTriangle. Weka walks down the columns of a matrix that is stored by rows, and makes another
 * matrix at every step. Here L is stored by columns, and each element meets the same operations.
 */
final class CholeskyFactors {
  /** Only the part below the diagonal is used. The diagonal is all ones. */
  private final double[][] columns;

  private final double[] diagonal;
  private final double negligible;

  /** The identity matrix. */
  CholeskyFactors(int size, double negligible) {
    this.negligible = negligible;
    columns = new double[size][size];
    diagonal = new double[size];
    Arrays.fill(diagonal, 1);
  }

  /** Adds a multiple of the product of a vector with itself. */
  void add(double factor, double[] vector) {
    Gateway.stopIfAbandoned();
    if (factor > 0) {
      addPositive(factor, vector.clone());
    } else {
      addNegative(factor, vector.clone());
    }
  }

  private void addPositive(double factor, double[] rest) {
    for (int j = 0; j < rest.length; j++) {
      double pivot = rest[j];
      double before = diagonal[j];
      diagonal[j] = before + factor * pivot * pivot;
      updateColumn(j, rest, pivot, pivot * factor / diagonal[j]);
      factor *= before / diagonal[j];
    }
  }

  private void addNegative(double factor, double[] rest) {
    double[] solved = rest.clone();
    double remaining = 0;
    for (int j = 0; j < solved.length; j++) {
      subtractColumn(j, solved, 1, solved[j]);
      remaining += solved[j] * solved[j] / diagonal[j];
    }
    double square = 1.0 + factor * remaining;
    double sigma = factor / (1.0 + (square < 0 ? 0 : Math.sqrt(square)));
    for (int j = 0; j < solved.length; j++) {
      boolean isLast = j == solved.length - 1;
      double part = solved[j] * solved[j] / diagonal[j];
      double theta = 1.0 + sigma * part;
      remaining = remaining - part < 0 ? 0 : remaining - part;
      double extra = sigma * sigma * part * remaining;
      double growth = theta * theta + (!isLast && extra <= negligible ? negligible : extra);
      diagonal[j] *= growth;
      updateColumn(j, rest, solved[j], factor * solved[j] / diagonal[j]);
      factor /= growth;
      double root = Math.sqrt(growth);
      sigma *= (1.0 + root) / (root * (theta + root));
      if (Double.isNaN(diagonal[j]) || !isLast && !Double.isFinite(sigma)) {
        throw new Unsuitable();
      }
    }
  }

  private void updateColumn(int j, double[] rest, double pivot, double gain) {
    double[] column = columns[j];
    for (int row = j + 1; row < rest.length; row++) {
      double left = rest[row] - pivot * column[row];
      rest[row] = left;
      column[row] += gain * left;
    }
  }

  private void subtractColumn(int j, double[] rest, double scale, double times) {
    double[] column = columns[j];
    for (int row = j + 1; row < rest.length; row++) {
      rest[row] -= column[row] * scale * times;
    }
  }

  /** The vector that the matrix turns into minus the gradient. */
  double[] descent(double[] gradient) {
    double[] direction = new double[gradient.length];
    Arrays.setAll(direction, i -> -gradient[i]);
    for (int j = 0; j < direction.length; j++) {
      direction[j] /= diagonal[j];
      subtractColumn(j, direction, diagonal[j], direction[j]);
    }
    for (int j = direction.length - 1; j >= 0; j--) {
      direction[j] = lessProducts(j, direction);
      if (Double.isNaN(direction[j])) {
        throw new Unsuitable();
      }
    }
    return direction;
  }

  private double lessProducts(int j, double[] direction) {
    double[] column = columns[j];
    double rest = direction[j];
    for (int row = j + 1; row < direction.length; row++) {
      rest -= column[row] * direction[row];
    }
    return rest;
  }
}
