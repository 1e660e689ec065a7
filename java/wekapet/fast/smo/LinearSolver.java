package wekapet.fast.smo;

/** Solves a pair of classes with the linear kernel, for which Weka keeps one vector of weights. */
final class LinearSolver extends PairSolver {
  private final SparseRows rows;
  private final int[] rowOf;
  private final double[] normal;
  private final FreeVectors free;

  LinearSolver(SparseRows rows, int[] rowOf) {
    this.rows = rows;
    this.rowOf = rowOf;
    normal = new double[rows.width];
    free = new FreeVectors(rows, rowOf);
  }

  @Override
  Machine machine() {
    double[] weights = normal;
    return (row, kernelValues) -> row.dot(weights);
  }

  @Override
  public void close() {
    free.release();
  }

  @Override
  double output(int point) {
    return rows.dot(rowOf[point], normal);
  }

  @Override
  double kernel(int one, int other) {
    return one == other ? rows.square(rowOf[one]) : rows.dot(rowOf[one], rowOf[other]);
  }

  @Override
  boolean isFree(int point) {
    return free.contains(point);
  }

  @Override
  double freeError(int point) {
    return free.error(point);
  }

  @Override
  void shift(int one, double oneStep, int other, double otherStep) {
    rows.addTo(normal, rowOf[one], oneStep);
    rows.addTo(normal, rowOf[other], otherStep);
    free.shiftErrors(one, oneStep, other, otherStep);
  }

  @Override
  void place(int point, double coefficient, boolean isFree, double error) {
    free.place(point, isFree, error);
  }

  @Override
  void findExtremes() {
    free.findExtremes();
    up = free.least;
    low = free.greatest;
  }
}
