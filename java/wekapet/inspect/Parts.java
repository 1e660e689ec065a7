package wekapet.inspect;

import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.meta.Bagging;
import weka.core.Drawable;
import wekapet.models.Model;
import wekapet.reflect.Reflection;

/** What there is to show of a fitted model besides its text. */
public final class Parts {
  private Parts() {}

  /** The members of Bagging, or of RandomForest, which is one. Other models have none. */
  public static Object[] members(Model model) {
    if (!(model.classifier instanceof Bagging)) {
      return new Object[0];
    }
    Classifier[] members = Reflection.get(model.classifier, "m_Classifiers");
    Object[] models = new Object[members.length];
    for (int at = 0; at < members.length; at++) {
      models[at] = new Model(members[at], model.header);
    }
    return models;
  }

  /** DOT for a tree, XML BIF for a Bayesian network, or nothing. */
  public static String graph(Model model) throws Exception {
    synchronized (model) {
      Classifier classifier = model.classifier;
      if (!(classifier instanceof Drawable)
          || ((Drawable) classifier).graphType() == Drawable.NOT_DRAWABLE) {
        return "";
      }
      if (classifier.getClass().getName().startsWith("wekapet.fast.")) {
        // A fast path builds Weka's own nodes only when it is serialised.
        classifier = AbstractClassifier.makeCopy(classifier);
      }
      return ((Drawable) classifier).graph();
    }
  }
}
