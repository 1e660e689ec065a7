package wekapet.shapes;

import weka.classifiers.Classifier;
import weka.classifiers.functions.LinearRegression;
import weka.classifiers.functions.Logistic;
import weka.classifiers.functions.SMO;
import weka.classifiers.functions.SimpleLogistic;
import weka.classifiers.meta.Bagging;
import weka.classifiers.rules.JRip;
import weka.classifiers.rules.OneR;
import weka.classifiers.rules.PART;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.REPTree;
import weka.classifiers.trees.RandomForest;
import weka.classifiers.trees.RandomTree;
import wekapet.ID3;
import wekapet.models.Model;
import wekapet.versions.OtherWekaClassifier;

/** Reads what a classifier has learnt into arrays, for wekapet/jvm/shapes.py. */
public final class Shapes {
  private Shapes() {}

  /**
   * Gives the size of an answer, and a list of the shape's name and its arrays. The name is "none"
   * for a model that has no shape, and "unreadable" if this Weka holds it in another way. Both are
   * followed by the reason.
   */
  public static Object[] read(Model model) throws Exception {
    Object[] shape;
    synchronized (model) {
      try {
        shape = shapeOf(model);
      } catch (ReflectiveOperationException | LinkageError | ClassCastException changed) {
        shape = new Object[] {"unreadable", String.valueOf(changed.getMessage())};
      }
    }
    return new Object[] {model.header.numClasses(), shape};
  }

  private static Object[] shapeOf(Model model) throws Exception {
    Classifier classifier = model.classifier;
    // A subclass may predict in another way, so only these very classes are read.
    Class<?> type = classifier.getClass();
    if (type == Bagging.class || type == RandomForest.class) {
      return new Object[] {"bag"};
    } else if (classifier instanceof J48
        || type == REPTree.class
        || type == RandomTree.class
        || type == ID3.class) {
      return TreeReader.read(model);
    } else if (type == JRip.class || type == PART.class || type == OneR.class) {
      return RuleReader.read(classifier, model.header);
    } else if (type == Logistic.class
        || type == SimpleLogistic.class
        || type == SMO.class
        || type == LinearRegression.class) {
      return LinearReader.read(classifier, model.header);
    } else if (classifier instanceof OtherWekaClassifier) {
      return Reading.none("it runs in another version of Weka, whose objects are not read");
    }
    String name = type.getSimpleName().replaceFirst("^Fast", "");
    return Reading.none(name + " is not read as a tree, a rule list or a linear model");
  }
}
