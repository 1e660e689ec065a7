package wekapet.models;

import weka.core.Instances;

/** Several folds in one call, for learners that take little longer than a call does. */
public final class WholeFolds {
  private WholeFolds() {}

  /**
   * For each fold's [training rows, test rows]: the test rows' distributions, the seconds to fit
   * and to predict, the fast path, and the answer of {@link Measures#of}.
   */
  public static Object[] run(
      String command, Instances table, Object[] folds, String speed, Object[] measures)
      throws Exception {
    Object[] answers = new Object[folds.length];
    for (int i = 0; i < folds.length; i++) {
      Object[] rows = (Object[]) folds[i];
      long start = System.nanoTime();
      Model model = Model.fit(command, table, (int[]) rows[0], speed);
      long fitted = System.nanoTime();
      double[] distributions = Model.predict(model, table, (int[]) rows[1], "never");
      double[] seconds = {(fitted - start) / 1e9, (System.nanoTime() - fitted) / 1e9};
      answers[i] =
          new Object[] {distributions, seconds, model.fastPath, Measures.of(model, measures)};
    }
    return answers;
  }
}
