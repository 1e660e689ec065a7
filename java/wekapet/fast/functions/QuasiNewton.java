package wekapet.fast.functions;

import java.util.Arrays;
import weka.core.Optimization;

/**
 * Repeats Optimization.findArgmin where no variable has bounds, with Weka's own line search.
 */
abstract class QuasiNewton extends Optimization {
  static final int UNTIL_CONVERGED = -1;

  private double[] point;

  /** As Logistic calls Weka's search, which starts afresh each time that it runs out of steps. */
  double[] minimise(double[] start, int mostSteps) throws Exception {
    point = start;
    boolean converged;
    do {
      converged = search(mostSteps == UNTIL_CONVERGED ? m_MAXITS : mostSteps);
    } while (!converged && mostSteps == UNTIL_CONVERGED);
    return point;
  }

  private boolean search(int mostSteps) throws Exception {
    int size = point.length;
    double[][] noBounds = new double[2][size];
    Arrays.fill(noBounds[0], Double.NaN);
    Arrays.fill(noBounds[1], Double.NaN);
    m_f = objectiveFunction(point);
    double[] gradient = evaluateGradient(point);
    double[] direction = Arrays.stream(gradient).map(slope -> -slope).toArray();
    double longestStep = m_STPMX * Math.max(Math.sqrt(dot(gradient, gradient)), size);
    CholeskyFactors curvature = new CholeskyFactors(size, m_Zero);
    for (int step = 0; step < mostSteps; step++) {
      double[] oldPoint = point;
      double[] oldGradient = gradient;
      point = lnsrch(point, gradient, direction, longestStep, new boolean[size], noBounds, null);
      gradient = evaluateGradient(point);
      double[] move = difference(point, oldPoint);
      double[] turn = difference(gradient, oldGradient);
      double agreement = dot(move, turn);
      if (hasSettled(move, gradient, direction) || Math.abs(agreement) < m_Zero) {
        m_f = objectiveFunction(point);
        return true;
      }
      double least = m_Zero * Math.sqrt(dot(move, move)) * Math.sqrt(dot(turn, turn));
      if (!(agreement < Math.max(least, m_Zero))) {
        curvature.add(1.0 / agreement, turn);
        curvature.add(1.0 / dot(oldGradient, direction), oldGradient);
      }
      direction = curvature.descent(gradient);
    }
    return false;
  }

  private boolean hasSettled(double[] move, double[] gradient, double[] direction) {
    boolean moves = false;
    boolean slopes = false;
    double scale = Math.max(Math.abs(m_f), 1.0);
    for (int i = 0; i < move.length; i++) {
      moves |= Math.abs(move[i]) / Math.max(Math.abs(point[i]), 1.0) >= m_Zero;
      slopes |= Math.abs(gradient[i]) * Math.max(Math.abs(direction[i]), 1.0) / scale >= m_Zero;
    }
    return !moves || !slopes;
  }

  private static double[] difference(double[] one, double[] other) {
    double[] difference = new double[one.length];
    Arrays.setAll(difference, i -> one[i] - other[i]);
    return difference;
  }

  private static double dot(double[] one, double[] other) {
    double sum = 0;
    for (int i = 0; i < one.length; i++) {
      sum += one[i] * other[i];
    }
    return sum;
  }

  @Override
  public String getRevision() {
    return "1";
  }
}
