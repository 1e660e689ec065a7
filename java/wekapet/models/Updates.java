package wekapet.models;

import weka.classifiers.UpdateableClassifier;
import weka.core.Instance;
import weka.core.Instances;
import wekapet.tables.Tables;

/** Trains Weka's updateable classifiers one row at a time. */
public final class Updates {
  private Updates() {}

  /** It changes the model, which must be the caller's alone. A failure may leave it half done. */
  public static void update(Model model, Instances table, int[] rows) throws Exception {
    Instances batch = Tables.subset(table, rows);
    // Weka checks no row that it updates on, so it would ignore weights that fit refuses.
    model.classifier.getCapabilities().testWithFail(batch);
    for (Instance row : batch) {
      ((UpdateableClassifier) model.classifier).updateClassifier(row);
    }
  }
}
