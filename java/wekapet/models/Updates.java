package wekapet.models;

import weka.classifiers.Classifier;
import weka.classifiers.UpdateableClassifier;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SerializedObject;
import wekapet.tables.Tables;

/** Trains Weka's updateable classifiers one row at a time. */
public final class Updates {
  private Updates() {}

  /** It updates a copy, since the model may be shared, and a failure should leave it as it was. */
  public static Model update(Model model, Instances table, int[] rows) throws Exception {
    Classifier copy;
    synchronized (model) {
      copy = (Classifier) new SerializedObject(model.classifier).getObject();
    }
    Instances batch = Tables.subset(table, rows);
    // Weka checks no row that it updates on, so it would ignore weights that fit refuses.
    copy.getCapabilities().testWithFail(batch);
    for (Instance row : batch) {
      ((UpdateableClassifier) copy).updateClassifier(row);
    }
    return new Model(copy, model.header);
  }
}
