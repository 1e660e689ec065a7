package wekapet.fast.functions;

import weka.core.Instance;

/** The inputs of a model that has an intercept, from rows that Weka has filtered. */
final class DenseInputs {
  private DenseInputs() {}

  /** A one for the intercept, then every value but the class. */
  static double[] of(Instance row) {
    double[] values = row.toDoubleArray();
    System.arraycopy(values, 0, values, 1, row.classIndex());
    values[0] = 1;
    return values;
  }
}
